// By JSON Schema, `additionalProperties: false` refuses the fields that `allOf` or `anyOf` adds. No API means that.
import type { Table } from '../../../slices/containers';
import { isSchemaObject, listAt, type SchemaObject, tableAt } from '../../schema/document/keywords';

const isClosed = (part: SchemaObject): boolean =>
  (part.additionalProperties ?? part.unevaluatedProperties) === false;

/** Closes a combined schema as a whole, if one of its parts would refuse the fields of another. It is the first of `parts`. */
export function closeAsWhole(schema: Table, parts: readonly SchemaObject[]): void {
  const refuses = (part: SchemaObject, other: SchemaObject): boolean =>
    Object.keys(tableAt(other, 'properties')).some(
      (name) => !Object.hasOwn(tableAt(part, 'properties'), name),
    ) ||
    listAt(other, 'anyOf').some(
      (branch) => isSchemaObject(branch) && (branch.properties ?? branch.$ref ?? branch.allOf),
    );
  if (!parts.some((part) => isClosed(part) && parts.some((other) => refuses(part, other)))) return;
  // Other schemas share the parts, so they are copied. One that says nothing may stand for a broken reference.
  const inner = parts.slice(1).flatMap((part) => {
    if (Object.keys(part).length === 0) return part;
    const { $ref, allOf, additionalProperties, unevaluatedProperties, ...open } = part;
    return Object.keys(open).length > 0 ? open : [];
  });
  for (const keyword of ['$ref', 'allOf', 'additionalProperties']) Reflect.deleteProperty(schema, keyword);
  Object.assign(schema, inner.length > 0 && { allOf: inner }, { unevaluatedProperties: false });
}
