import { listAt, type SchemaObject, tableAt } from '../../schema/document/keywords';
import type { Body, Location, Parameter, Route } from '../request/route';
import { allFields, schemaOf } from './body-fields';
import { proseOf } from './operations';
import { annotated, type Declared, readParameters } from './parameters';
import { type DeclaredBody, fileSchema, readBody } from './request-body';
import { asRequired } from './scalar-keywords';
import type { Schemas } from './schemas';
import { Unusable } from './unusable';
import { SENT_EMPTY } from './upgrade-swagger';

/** What the author sets, and so scripts do not. */
export interface Preset {
  readonly fixed: ReadonlySet<string>;
  /** Whether `headers` or `query` sets a parameter. With a function, that may be known only in a call. */
  sets(location: Location, name: string): 'yes' | 'maybe' | 'no';
}

export interface Arguments extends Pick<Route, 'path' | 'parameters' | 'body'> {
  readonly inputSchema: SchemaObject;
  /** Every name that `fixed` could set. */
  readonly names: readonly string[];
  /** What a script cannot send of the body, as a clause. */
  readonly shortfall?: string;
}

/** The one table that an operation takes, and where each part of it goes in a request. */
export function readArguments(
  schemas: Schemas,
  operation: SchemaObject,
  { method, path: written }: { method: string; path: string },
  preset: Preset,
): Arguments {
  const { path, parameters: declared } = readParameters(schemas, operation, written);
  const properties = new Map<string, SchemaObject>();
  const required: string[] = [];
  const offered = declared.filter(({ location, name }) => preset.sets(location, name) !== 'yes');
  const parameters = offered.map(({ schema, isRequired, ...parameter }: Declared): Parameter => {
    const { name, location } = parameter;
    if (preset.fixed.has(name)) return { ...parameter, argument: name, isFixed: true };
    const argument = unusedName([name, `${name}_${location}`], properties);
    properties.set(argument, isRequired ? asRequired(schema) : schema);
    if (isRequired && preset.sets(location, name) === 'no') required.push(argument);
    return { ...parameter, argument, isFixed: false };
  });
  const given = readBody(schemas, operation, method);
  const { body, schema } = given
    ? withBody(schemas, given, tableAt(operation, 'requestBody'), properties, preset.fixed)
    : { body: undefined, schema: { type: 'object', properties: Object.fromEntries(properties) } };
  const fault = schemas.faultIn(schema);
  if (fault !== undefined) throw new Unusable(fault);
  const inputSchema = { ...schema, required: [...required, ...listAt(schema, 'required')] };
  const isClosed = !['additionalProperties', 'anyOf', 'allOf'].some((keyword) => keyword in schema);
  const names = [...declared.map(({ name }) => name), ...(body?.fields ?? [])];
  return {
    path,
    parameters,
    body,
    names,
    shortfall: given?.dropped?.length
      ? `body is sent as ${given.mediaType}, so what only ${given.dropped.join(' or ')} takes cannot be given`
      : undefined,
    inputSchema: isClosed ? { ...inputSchema, additionalProperties: false } : inputSchema,
  };
}

function unusedName(choices: readonly string[], taken: ReadonlyMap<string, unknown>): string {
  const name = choices.find((choice) => !taken.has(choice));
  return name ?? unusedName([`${choices.at(-1)}_`], taken);
}

function withBody(
  schemas: Schemas,
  { schema, fields, choices, dropped, ...form }: DeclaredBody,
  requestBody: SchemaObject,
  parameters: ReadonlyMap<string, SchemaObject>,
  fixed: ReadonlySet<string>,
): { body: Body; schema: SchemaObject } {
  const isRequired = requestBody.required === true;
  const isReadOnly = (field: SchemaObject): boolean => schemas.keyword(field, 'readOnly') === true;
  const all = [...(fields ? allFields(fields) : [])];
  const writable = all.filter(([, field]) => !isReadOnly(field)).map(([name]) => name);
  const typeArgument = choices && unusedName(['content_type'], new Map([...parameters, ...all]));
  const beside = new Map(parameters);
  if (choices && typeArgument) beside.set(typeArgument, typeSchema(choices));
  const body = {
    ...form,
    typeArgument,
    isSentEmpty: isRequired || requestBody[SENT_EMPTY] === true,
    fields: writable,
  };
  const edit = (name: string, field: SchemaObject): SchemaObject | undefined => {
    if (fixed.has(name)) return undefined;
    return form.encodings.get(name)?.isFile ? fileSchema(schemas, field) : field;
  };
  const table = Object.fromEntries(beside);
  if (fields !== undefined && !writable.some((name) => parameters.has(name))) {
    // A field that only replies have is still taken, since a script may send back a table that it got.
    const flatField = (name: string, field: SchemaObject): SchemaObject | undefined => {
      if (parameters.has(name) || fixed.has(name)) return undefined;
      return isReadOnly(field)
        ? annotated(field, { description: 'Read-only: leave it out.' })
        : edit(name, field);
    };
    const flat = schemaOf(fields, flatField, table);
    // Many descriptions just omit `required` from a body, so only `false` makes its required fields conditional.
    return { body, schema: requestBody.required === false ? requiredOnlyTogether(flat, beside) : flat };
  }
  const argument = unusedName(['body', 'request_body'], parameters);
  const isEdited = all.some(([name, field]) => edit(name, field) !== field);
  const description = proseOf(requestBody.description);
  const own = annotated(
    fields && isEdited ? schemaOf(fields, edit) : schema,
    description ? { description } : {},
  );
  return {
    body: { ...body, argument },
    schema: {
      type: 'object',
      properties: { ...table, [argument]: own },
      required: isRequired ? [argument] : [],
    },
  };
}

function typeSchema(choices: readonly string[]): SchemaObject {
  return choices.some((type) => type.includes('*'))
    ? { type: 'string', description: `The media type of the body: ${choices.join(', ')}.` }
    : { enum: choices, description: `The media type of the body. Without it, ${choices[0]}.` };
}

/** Lets a script leave out the whole body. */
function requiredOnlyTogether(
  { required, ...schema }: SchemaObject,
  parameters: ReadonlyMap<string, unknown>,
): SchemaObject {
  const fields = Object.keys(tableAt(schema, 'properties')).filter((name) => !parameters.has(name));
  const branches = listAt(schema, 'anyOf');
  return {
    ...schema,
    ...(branches.length > 0 && { anyOf: [...branches, {}] }),
    ...(required !== undefined && {
      dependentRequired: Object.fromEntries(fields.map((name) => [name, required])),
    }),
  };
}
