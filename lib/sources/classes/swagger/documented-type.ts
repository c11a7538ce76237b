import type { Site } from '../../../catalog/definition-error';
import type { ValueType } from '../../../catalog/model';
import { JSON_TYPE, orNull, withoutNull } from '../../../catalog/value-types';
import { enumType } from '../types/enum-type';
import { builtInName, callThunk, readTypeExpression, type ShapeSource } from '../types/read-type-expression';
import type { ApiProperty } from './api-properties';

/** The type that Swagger shows for a property. `Object`, `oneOf` and `$ref` give none. */
export function documentedType(
  property: ApiProperty,
  site: Site,
  shapes: ShapeSource,
): ValueType | undefined {
  const inner = (schema: ApiProperty | boolean | undefined): ValueType => {
    const found = typeof schema === 'object' ? documentedType(schema, site, shapes) : undefined;
    return found && (schema as ApiProperty).nullable ? orNull(found) : (found ?? JSON_TYPE);
  };
  const read = (given: unknown): ValueType | undefined => {
    const type = resolved(given);
    if (Array.isArray(type)) return { kind: 'list', item: read(type[0]) ?? JSON_TYPE };
    const name = builtInName(type) ?? type;
    if (name === 'array' || name === 'Array' || name === 'Set')
      return { kind: 'list', item: inner(property.items ?? { enum: property.enum }) };
    if (property.enum !== undefined) return enumType(resolved(property.enum));
    if (name === 'string' || name === 'number' || name === 'integer' || name === 'boolean')
      return { kind: name };
    // The plugin writes an inline type such as `{ a: string }` as an object.
    if (name === 'object' || name === 'Map' || (typeof type === 'object' && type !== null))
      return { kind: 'map', value: inner(property.additionalProperties) };
    return typeof type === 'function' && name !== 'Object'
      ? readTypeExpression(type, site, shapes)
      : undefined;
  };
  const type = read(property.type);
  return property.isArray && type?.kind !== 'list' ? { kind: 'list', item: type ?? JSON_TYPE } : type;
}

function resolved(given: unknown): unknown {
  return typeof given === 'function' && given.prototype === undefined ? callThunk(given) : given;
}

/** Swagger can know better than a validator or an annotation which strings or numbers are meant. */
export function sharpened(type: ValueType, documented: ValueType | undefined): ValueType {
  if (documented === undefined || !['string', 'number', 'integer'].includes(type.kind)) return type;
  const shown = withoutNull(documented);
  const domain = type.kind === 'string' ? 'string' : 'number';
  const isSharper =
    shown.kind === 'enum'
      ? shown.values.every((value) => typeof value === domain)
      : shown.kind === 'integer' && domain === 'number';
  return isSharper ? shown : type;
}
