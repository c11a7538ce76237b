import type { ApiFunction, CatalogService } from '../../catalog/model';
import { type CallContext, currentCall } from '../../service/call-context';
import { luaName } from '../../text/lua-names';
import { isSchemaObject, type SchemaObject, WIDENING } from './document/keywords';
import { SchemaDocument } from './document/schema-document';
import type { SchemaTypes } from './document/schema-types';
import { defaultOf, type SchemaView } from './document/variant';
import { SchemaBinding, type SchemaPolicy } from './marshal/schema-binding';
import type { OfferedFunction } from './schema-function';

/** Where a function comes from. */
export interface Origin {
  readonly service: CatalogService;
  readonly policy: SchemaPolicy;
  readonly types: SchemaTypes;
}

export function reflectSchemaFunction(
  { definition, original, tags, deprecated, standard, standardOutput }: OfferedFunction,
  origin: Origin,
): ApiFunction {
  const { service, namespace } = origin.service;
  const ownName = luaName(definition.name, namespace === undefined);
  const name = namespace === undefined ? ownName : `${namespace}.${ownName}`;
  const inputSchema = asArguments(definition.inputSchema as SchemaObject);
  const outputSchema = definition.outputSchema as SchemaObject | undefined;
  const input = origin.types.describe(inputSchema, { owner: name, role: 'args' });
  const output = outputSchema && origin.types.describe(outputSchema, { owner: name, role: 'result' });
  return {
    kind: 'api',
    name,
    namespace,
    service,
    description: definition.description,
    examples: [],
    keywords: ownName === original ? [] : [original],
    tags,
    deprecated: deprecated === true ? '' : deprecated || undefined,
    parameters: [
      {
        name: 'args',
        description: '',
        type: input.type,
        optional: needsNothing(input.view),
        constraints: [],
      },
    ],
    returns: output?.type ?? { kind: 'json' },
    effect: definition.effect ?? 'write',
    scopes: [...(definition.scopes ?? [])],
    timeoutMs: definition.timeoutMs,
    // These documents stay unread until a call, so a function that is never called holds little memory.
    binding: new SchemaBinding(
      new SchemaDocument(inputSchema),
      outputSchema && new SchemaDocument(outputSchema),
      origin.policy,
      standard,
      standardOutput,
    ),
    invoke: ([args]) =>
      definition.handler(args as Record<string, unknown>, currentCall.getStore() as CallContext),
  };
}

/** At the top of an inputSchema, an empty `properties` means that the function takes nothing. */
function asArguments(schema: SchemaObject): SchemaObject {
  const isEmpty = (value: unknown): boolean =>
    typeof value === 'object' && Object.keys(value ?? {}).length === 0;
  const takesNothing =
    isSchemaObject(schema.properties) &&
    isEmpty(schema.properties) &&
    !WIDENING.some((keyword) => keyword in schema && !(keyword === 'required' && isEmpty(schema.required)));
  return { ...schema, type: 'object', ...(takesNothing && { additionalProperties: false }) };
}

function needsNothing({ variants }: SchemaView): boolean {
  return variants.some(({ required, fields }) =>
    required.every((name) => {
      const field = fields.get(name);
      return field !== undefined && defaultOf(field) !== undefined;
    }),
  );
}
