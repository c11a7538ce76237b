import { types } from 'node:util';
import type { ValueType } from '../../../catalog/model';
import { itemOf, JSON_TYPE } from '../../../catalog/value-types';
import { formOf } from '../../../marshal/value-forms';
import { entriesOf, setKey } from '../../../slices/containers';
import { memberOfTable } from './union-member';

/** A default that one call can change without the next call seeing it. A DTO becomes an instance. */
export function copyDefault(type: ValueType, value: unknown): unknown {
  const form = formOf(value);
  if (form === 'date') return new Date((value as Date).getTime());
  if (form === 'bytes') return Buffer.from(value as Uint8Array);
  if (form !== 'list' && form !== 'table') return value;
  if (type.kind === 'nullable') return copyDefault(type.type, value);
  if (type.kind === 'union') return copyDefault(memberOfTable(type, value) ?? JSON_TYPE, value);

  const itemType = itemOf(type) ?? JSON_TYPE;
  if (form === 'list') {
    const items = Array.from(value as Iterable<unknown>, (item) => copyDefault(itemType, item));
    return types.isSet(value) ? new Set(items) : items;
  }
  if (types.isMap(value))
    return new Map(Array.from(value, ([key, item]) => [key, copyDefault(itemType, item)]));
  const shape = type.kind === 'object' ? type.shape : undefined;
  const prototype = Object.getPrototypeOf(value) as object | null;
  // An instance of a class that we know nothing about cannot be copied, so it is shared.
  if (shape === undefined && prototype !== null && Object.getPrototypeOf(prototype) !== null) return value;
  const copy = shape?.binding ? new shape.binding.dto() : {};
  for (const [key, item] of [...Object.entries(copy), ...entriesOf(value as object)]) {
    const field = shape?.fields.find(({ binding }) => binding?.property === key);
    if (item !== undefined && (shape === undefined || field !== undefined)) {
      setKey(copy, key as string, copyDefault(field?.type ?? itemType, item));
    }
  }
  return copy;
}
