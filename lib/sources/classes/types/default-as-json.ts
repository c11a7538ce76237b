import { types } from 'node:util';
import type { ValueType } from '../../../catalog/model';
import { alternativesOf, itemOf, JSON_TYPE } from '../../../catalog/value-types';

/** Docs have no use for more, and it ends a cycle. */
const DEEPEST = 8;

/** An author's default in the form that a script would write. */
export function defaultAsJson(value: unknown, type: ValueType, depth = 0): unknown {
  if (typeof value === 'bigint') return String(value);
  if (typeof value === 'function' || typeof value === 'symbol' || depth > DEEPEST) return undefined;
  if (typeof value !== 'object' || value === null) return value;
  if (types.isDate(value)) return value.toJSON();
  if (types.isUint8Array(value)) return Buffer.from(value).toString();
  const alternatives = alternativesOf(type);
  const item = alternatives.map(itemOf).find((found) => found !== undefined) ?? JSON_TYPE;
  if (Array.isArray(value) || types.isSet(value)) {
    return [...(value as Iterable<unknown>)].map(
      (element) => defaultAsJson(element, item, depth + 1) ?? null,
    );
  }
  const shapes = alternatives.flatMap((member) => (member.kind === 'object' ? [member.shape] : []));
  const shape = shapes.find(({ binding }) => binding?.dto === value.constructor) ?? shapes[0];
  const entries = shape
    ? shape.fields.map(({ name, binding, type: fieldType }) => {
        return [name, defaultAsJson(Reflect.get(value, binding?.property ?? name), fieldType, depth + 1)];
      })
    : [...(types.isMap(value) ? value : Object.entries(value))].map(([key, element]) => {
        return [String(key), defaultAsJson(element, item, depth + 1)];
      });
  return Object.fromEntries(entries.filter(([, element]) => element !== undefined));
}
