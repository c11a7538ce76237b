/**
 * A value on its way between the server and a guest: JSON, plus marks for what JSON cannot say.
 *
 * - `null` is `json.null`. Going to the guest, it becomes nil in a field and as a whole result.
 * - A number that is a safe integer becomes a Lua integer, any other a float.
 * - An empty table travels as `{}` if it arrived as an object, and otherwise as `[]`.
 * - An object with thousands of keys is a `WideTable` on the server.
 * - Every key that comes from data goes through {@link escapeKey}, so that data cannot pose as a mark.
 */
export type WireValue = null | boolean | number | string | Mark | WireValue[] | WireObject;

export interface WireObject {
  [key: string]: WireValue;
}

export const MARK = '\u0000';

export type Mark =
  /** A Lua string that is not UTF-8, or a `Buffer`. */
  | { [MARK]: 'bytes'; base64: string }
  /** An integer past ±(2^53 - 1), which `JSON.parse` would round. */
  | { [MARK]: 'integer'; digits: string }
  /** nil in a list of arguments or of returned values. */
  | { [MARK]: 'nil' }
  /**
   * What cannot leave Lua, left in its place so that the server can report it with its path.
   * `what` completes "got ...", as in "a function"; `fix` is a clause that says what to do instead.
   */
  | { [MARK]: 'refused'; what: string; fix?: string };

export function isMark(value: unknown): value is Mark {
  return typeof value === 'object' && value !== null && MARK in value;
}

/** The value of an `integer` mark, and undefined for anything else. */
export function longIntegerOf(value: unknown): bigint | undefined {
  return isMark(value) && value[MARK] === 'integer' ? BigInt(value.digits) : undefined;
}

export function escapeKey(key: string): string {
  return key.startsWith(MARK) ? MARK + key : key;
}

export function unescapeKey(key: string): string {
  return key.startsWith(MARK) ? key.slice(1) : key;
}
