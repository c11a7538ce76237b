// A body's fields become arguments beside the parameters, so its schema is opened up into one table.
import { isSchemaObject, listAt, type SchemaObject, tableAt } from '../../schema/document/keywords';
import type { Schemas } from './schemas';

/** An object's schema, with `$ref` and `allOf` merged. */
export interface Fields {
  readonly properties: ReadonlyMap<string, SchemaObject>;
  readonly required: readonly string[];
  /** The schema of keys beyond `properties`. Absent when there can be none. */
  readonly rest?: unknown;
  /** A value fits one branch of each. */
  readonly unions: readonly (readonly Fields[])[];
}

/** Absent unless every value of the schema, null aside, is an object. */
export function fieldsOf(
  schemas: Schemas,
  schema: SchemaObject,
  enclosing: readonly SchemaObject[] = [],
  isKnownObject = false,
): Fields | undefined {
  // A child that extends the union which lists it adds only its own parts.
  const parts = schemas.partsOf(schema).filter((part) => !enclosing.includes(part));
  const types = parts.flatMap((part) => part.type ?? []).filter((type) => type !== 'null');
  if (types.some((type) => type !== 'object')) return undefined;
  const isObject =
    isKnownObject || types.length > 0 || parts.some((part) => part.properties ?? part.additionalProperties);
  const unions: Fields[][] = [];
  for (const part of parts) {
    const branches = listAt(part, 'anyOf')
      .filter(isSchemaObject)
      .filter((branch) => branch.type !== 'null')
      .map((branch) => fieldsOf(schemas, branch, [...enclosing, ...parts], isObject));
    if (!branches.every((branch) => branch !== undefined)) return undefined;
    if (branches.length > 0) unions.push(branches);
  }
  if (!isObject && unions.length === 0) return undefined;

  const properties = new Map<string, SchemaObject>();
  for (const [name, field] of parts.flatMap((part) => Object.entries(tableAt(part, 'properties')))) {
    const earlier = properties.get(name);
    if (field !== false) properties.set(name, earlier ? { allOf: [earlier, field] } : Object(field));
  }
  const required = parts.flatMap((part) => listAt(part, 'required') as string[]);
  const extras = parts.map(
    (part) => part.additionalProperties ?? part.unevaluatedProperties ?? (part.patternProperties && true),
  );
  const saysNothing = properties.size === 0 && unions.length === 0 && !isKnownObject;
  const rest = extras.includes(false) ? undefined : (extras.find(Boolean) ?? (saysNothing || undefined));
  return { properties, required: [...new Set(required)], rest, unions };
}

/** The fields of all branches. Of two with one name, the first counts. */
export function allFields(fields: Fields): Map<string, SchemaObject> {
  const all = new Map(fields.properties);
  const named = fields.required.map((name) => [name, {}] as const);
  for (const [name, field] of [...fields.unions.flat().flatMap((branch) => [...allFields(branch)]), ...named])
    if (!all.has(name)) all.set(name, field);
  return all;
}

/** `edit` gives a field's schema as a script sees it, or nothing to hide the field. */
export function schemaOf(
  fields: Fields,
  edit: (name: string, field: SchemaObject) => SchemaObject | undefined,
  parameters: Readonly<Record<string, SchemaObject>> = {},
): SchemaObject {
  const undeclared = fields.required.filter((name) => !fields.properties.has(name));
  const properties = [...fields.properties, ...undeclared.map((name) => [name, {}] as const)].map(
    ([name, field]) => [name, edit(name, field)] as const,
  );
  const required = fields.required.filter((name) => edit(name, fields.properties.get(name) ?? {}));
  // A branch's rule for other keys must not catch the parameters.
  const exempt = Object.fromEntries(Object.keys(parameters).map((name) => [name, {}]));
  const unions = fields.unions.map((branches) => ({
    anyOf: branches.map((branch) => schemaOf(branch, edit, branch.rest === undefined ? {} : exempt)),
  }));
  return {
    type: 'object',
    properties: { ...parameters, ...Object.fromEntries(properties.filter(([, field]) => field)) },
    ...(required.length > 0 && { required }),
    ...(fields.rest !== undefined && { additionalProperties: unions.length > 0 || fields.rest }),
    ...(unions.length > 1 ? { allOf: unions } : unions[0]),
  };
}
