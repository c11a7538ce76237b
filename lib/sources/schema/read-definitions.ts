import { complain, type Site } from '../../catalog/definition-error';
import {
  ANYTHING,
  EFFECT,
  FUNCTION,
  MILLISECONDS,
  optionKind,
  readOptions,
  TEXT,
  TEXTS,
} from '../../catalog/option-checker';
import { didYouMean } from '../../text/did-you-mean';
import { isSchemaObject, type SchemaObject, tableAt, typesOf, WIDENING } from './document/keywords';
import type { OfferedFunction, SchemaFunction } from './schema-function';
import { asJsonSchema, standardOf } from './standard-schema';

const SCHEMA = optionKind<object>(
  "a JSON Schema as a plain object, or a Standard Schema such as zod's",
  (value) => isSchemaObject(value) || standardOf(value) !== undefined,
);

const SERVICE = {
  namespace: ANYTHING,
  description: TEXT,
  functions: optionKind<readonly unknown[]>('a list of functions', Array.isArray),
};

const DEFINITION = {
  name: TEXT,
  description: TEXT,
  inputSchema: SCHEMA,
  outputSchema: SCHEMA,
  effect: EFFECT,
  scopes: TEXTS,
  timeoutMs: MILLISECONDS,
  handler: FUNCTION,
};

const NEEDED = ['name', 'description', 'inputSchema', 'handler'] as const;

/** The sound parts of a `SchemaService`'s options. Each of the others is reported. */
export function readDefinitions(
  site: Site,
  given: unknown,
): { description: string; functions: OfferedFunction[] } {
  const { description = '', functions } = readOptions(site, 'its constructor', given, SERVICE);
  if (functions === undefined && site.problems.length === 0)
    complain(site, 'has no functions. Give a list of them.');
  const sound = (functions ?? []).flatMap((entry, index) => {
    const name = isSchemaObject(entry) && TEXT.accepts(entry.name) ? entry.name : undefined;
    const place = name === undefined ? `${site.place} functions[${index}]` : placeOf(site.place, name);
    return readDefinition({ place, problems: site.problems }, entry) ?? [];
  });
  return { description, functions: sound };
}

export function placeOf(service: string, original: string): string {
  return `${service} function ${JSON.stringify(original)}`;
}

function readDefinition(site: Site, entry: unknown): OfferedFunction | undefined {
  const known = site.problems.length;
  const given = readOptions(site, 'its definition', entry, DEFINITION);
  const inputSchema = (given.inputSchema && asJsonSchema(site, given.inputSchema, 'input')) as
    SchemaObject | undefined;
  const outputSchema = given.outputSchema && asJsonSchema(site, given.outputSchema, 'output');
  const missing = isSchemaObject(entry) ? NEEDED.filter((option) => entry[option] === undefined) : [];
  if (missing.length > 0) complain(site, `is incomplete. Give its ${missing.join(' and ')}.`);
  if (inputSchema?.type !== undefined && typesOf(inputSchema)?.includes('object') !== true) {
    complain(
      site,
      "has an inputSchema that is not of an object. Use { type: 'object', properties: { ... } }.",
    );
  }
  const stray = inputSchema && strayField(inputSchema);
  if (stray !== undefined) {
    complain(
      site,
      `has an inputSchema that checks nothing. ${didYouMean(`{ properties: { ${stray}: ... } }`)}`,
    );
  }
  if (site.problems.length > known) return undefined;
  const handler: SchemaFunction['handler'] = (args, context) =>
    (entry as SchemaFunction).handler(args, context);
  const definition = { ...given, inputSchema, outputSchema, handler } as SchemaFunction;
  return {
    original: definition.name,
    definition,
    standard: standardOf(given.inputSchema),
    standardOutput: standardOf(given.outputSchema),
  };
}

/** Fields given without `properties` around them are unknown keywords, which JSON Schema ignores. */
function strayField(schema: SchemaObject): string | undefined {
  if (WIDENING.some((keyword) => keyword in schema) || 'properties' in schema) return undefined;
  return Object.keys(schema).find((key) => key !== 'not' && 'type' in tableAt(schema, key));
}
