import { luaKey, luaString } from '../text/lua-names';

/** A JSON value as a script would write it. */
export function luaLiteral(value: unknown): string {
  if (value === null) return 'json.null';
  if (typeof value === 'string') return luaString(value);
  if (typeof value !== 'object') return String(value);
  const parts = Array.isArray(value)
    ? value.map(luaLiteral)
    : Object.entries(value).map(([key, item]) => `${luaKey(key)} = ${luaLiteral(item)}`);
  return parts.length === 0 ? '{}' : `{ ${parts.join(', ')} }`;
}
