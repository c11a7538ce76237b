import { types } from 'node:util';
import { LuaError } from '../../../service/lua-error';
import { entriesOf, type Table } from '../../../slices/containers';
import { type JsonText, PIECE_CHARS, quote } from '../../../slices/json-text';
import { shouldPause, stepsFor, type Work } from '../../../slices/work';

export const isTable = (value: unknown): value is Table =>
  typeof value === 'object' &&
  value !== null &&
  !Array.isArray(value) &&
  !isBytes(value) &&
  !types.isDate(value);

export const isBytes = (value: unknown): value is Buffer => types.isUint8Array(value);

/** A scalar as it stands in a URL, a header or a form. */
export function scalarText(value: unknown): string {
  if (isBytes(value)) throw new LuaError('a string that is not UTF-8 cannot be sent here.');
  return types.isDate(value) ? value.toISOString() : value === null ? '' : String(value);
}

/** Writes arguments as plain JSON. A `bigint` keeps all its digits, and has no quotes. */
export function* writeJson(value: unknown, text: JsonText): Work<void> {
  if (typeof value === 'string' && value.length > PIECE_CHARS) return yield* text.addString(value);
  if (!Array.isArray(value) && !isTable(value)) return text.add(scalarJson(value));
  const isList = Array.isArray(value);
  let separator = '';
  text.add(isList ? '[' : '{');
  for (const [key, item] of isList ? value.entries() : entriesOf(value)) {
    if (item === undefined && !isList) continue;
    text.add(isList ? separator : `${separator}${quote(String(key))}:`);
    separator = ',';
    if (typeof item === 'number' || typeof item === 'boolean') text.add(String(item));
    else yield* writeJson(item, text);
    if (shouldPause(stepsFor(item))) yield;
  }
  text.add(isList ? ']' : '}');
}

function scalarJson(value: unknown): string {
  if (value === null || value === undefined) return 'null';
  return typeof value === 'string' || typeof value === 'object' ? quote(scalarText(value)) : String(value);
}
