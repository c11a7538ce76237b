import {
  argumentCount,
  badArgument,
  fromBytes,
  type Functions,
  integerArgument,
  lauxlib,
  type LuaState,
  type LuaString,
  push,
  raise,
  reserveString,
  spend,
  stringArgument,
  toBytes,
} from '../../index';
import { format } from './format';
import { pack, packsize, unpack } from './pack';
import { fromStart } from './pattern';
import { find, gmatch, gsub, match } from './search';

const LONGEST_STRING = 2 ** 31 - 1;

function slice(string: LuaString, first: number, last: number): LuaString {
  const start = Math.max(fromStart(first, string.length), 1);
  return string.slice(start - 1, fromStart(last, string.length));
}

function sub(L: LuaState): number {
  return push(L, slice(stringArgument(L, 1), integerArgument(L, 2), integerArgument(L, 3, -1)));
}

function byte(L: LuaState): number {
  const string = stringArgument(L, 1);
  const first = integerArgument(L, 2, 1);
  const bytes = slice(string, first, integerArgument(L, 3, first));
  if (bytes.length > 1) lauxlib.luaL_checkstack(L, bytes.length, 'string slice too long');
  spend(bytes.length);
  for (let at = 0; at < bytes.length; at++) push(L, bytes.charCodeAt(at));
  return bytes.length;
}

function char(L: LuaState): number {
  let result = '';
  for (let position = 1; position <= argumentCount(L); position++) {
    const code = integerArgument(L, position);
    if (code < 0 || code > 0xff) badArgument(L, position, 'value out of range');
    result += String.fromCharCode(code);
  }
  return push(L, result);
}

function rep(L: LuaState): number {
  const string = stringArgument(L, 1);
  const times = integerArgument(L, 2);
  const separator = stringArgument(L, 3, '');
  const length = (string.length + separator.length) * times;
  if (length <= 0) return push(L, '');
  if (length > LONGEST_STRING) raise(L, 'resulting string too large');
  reserveString(length);
  return push(L, (string + separator).repeat(times - 1) + string);
}

/** Changes the case of ASCII letters only: any other byte may be part of a UTF-8 character. */
function changeCase(L: LuaState, toUpper: boolean): number {
  const string = stringArgument(L, 1);
  reserveString(string.length);
  if (!/[\x80-\xff]/.test(string)) return push(L, toUpper ? string.toUpperCase() : string.toLowerCase());
  const first = (toUpper ? 'a' : 'A').charCodeAt(0);
  const bytes = toBytes(string);
  for (let at = 0; at < bytes.length; at++) {
    const code = bytes[at] as number;
    if (code >= first && code < first + 26) bytes[at] = code ^ 0x20;
  }
  return push(L, fromBytes(bytes));
}

export const stringFunctions: Functions = {
  byte,
  char,
  find,
  format,
  gmatch,
  gsub,
  len: (L) => push(L, stringArgument(L, 1).length),
  lower: (L) => changeCase(L, false),
  match,
  pack,
  packsize,
  rep,
  reverse: (L) => push(L, fromBytes(toBytes(stringArgument(L, 1)).reverse())),
  sub,
  unpack,
  upper: (L) => changeCase(L, true),
};
