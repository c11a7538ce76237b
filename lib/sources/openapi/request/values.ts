import { types } from 'node:util';
import { LuaError } from '../../../service/lua-error';
import type { Table } from '../../../slices/containers';
import type { JsonText } from '../../../slices/json-text';
import type { Work } from '../../../slices/work';
import { addJson } from '../../../slices/write-json';

export const isTable = (value: unknown): value is Table =>
  typeof value === 'object' &&
  value !== null &&
  !Array.isArray(value) &&
  !isBytes(value) &&
  !types.isDate(value);

export const isBytes = (value: unknown): value is Buffer => types.isUint8Array(value);

function refuseBytes(value: unknown): void {
  if (isBytes(value)) throw new LuaError('a string that is not UTF-8 cannot be sent here.');
}

/** A scalar as it stands in a URL, a header or a form. */
export function scalarText(value: unknown): string {
  refuseBytes(value);
  return types.isDate(value) ? value.toISOString() : value === null ? '' : String(value);
}

export const writeJson = (value: unknown, text: JsonText): Work<void> => addJson(text, value, refuseBytes);
