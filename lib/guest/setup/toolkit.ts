import {
  fromBytes,
  fromText,
  globalsOf,
  lauxlib,
  lua,
  type LuaState,
  pop,
  push,
  runningFunction,
  Table,
  to_jsstring,
  to_luastring,
  toText,
  unrounded,
  type Value,
} from '../../lua';
import type { RawLauxlib, RawLua, SetupToolkit } from '../../sandbox/setup';
import type { Host } from '../host';
import { JSON_DEPTH } from '../values/decode';
import { encodeJson } from '../values/encode';
import { NULL } from '../values/null';

/** A copy of a module in which these functions refuse an integer that they would have to round. */
function withExactIntegers(module: object, names: readonly string[]): object {
  const copy = { ...module } as Record<string, (...args: unknown[]) => number>;
  for (const name of names) {
    const read = copy[name] as (...args: unknown[]) => number;
    copy[name] = (...args) => unrounded(read(...args));
  }
  return copy;
}

const RAW_LUA = withExactIntegers(lua, ['lua_tointeger', 'lua_tointegerx']);
const RAW_LAUXLIB = withExactIntegers(lauxlib, ['luaL_checkinteger', 'luaL_optinteger', 'luaL_len']);

export function createToolkit(host: Host): SetupToolkit {
  return {
    lua: RAW_LUA as unknown as RawLua,
    lauxlib: RAW_LAUXLIB as unknown as RawLauxlib,
    to_luastring,
    to_jsstring,
    print: (text) => host.output.writeLine([String(text).toWellFormed()]),
    abort(reason) {
      const message = withFunctionName(host.state, String(reason))
        .slice(0, host.limits.outputChars)
        .toWellFormed();
      host.calls.abort(message, host.lines.current());
      // The engine turns an exception into a Lua error on whichever coroutine is running.
      throw new Error(message);
    },
    readValue: (L, index) => readValue(L as unknown as LuaState, index),
    pushValue: (L, value) => void push(L as unknown as LuaState, toLua(value, 0)),
  };
}

/** Puts the running function's name before a message, unless its author already has. */
function withFunctionName(L: LuaState, message: string): string {
  const name = pathTo(runningFunction(), globalsOf(L), 1) ?? pathTo(runningFunction(), globalsOf(L), 2);
  return name === undefined || message.startsWith(`${name}:`) ? message : `${name}: ${message}`;
}

/** The dotted name, of exactly `steps` parts, under which a table holds a value. */
function pathTo(wanted: Value, table: Table, steps: number): string | undefined {
  let path: string | undefined;
  table.forEach((value, key) => {
    if (path !== undefined || typeof key !== 'string') return;
    if (steps === 1 && value === wanted) path = toText(key);
    const rest = steps > 1 && value instanceof Table ? pathTo(wanted, value, steps - 1) : undefined;
    if (rest !== undefined) path = `${toText(key)}.${rest}`;
  });
  return path;
}

function readValue(L: LuaState, index: number): unknown {
  if (lua.lua_type(L, index) <= lua.LUA_TNIL) return undefined;
  lauxlib.luaL_checkstack(L, 1, null);
  lua.lua_pushvalue(L, index);
  return JSON.parse(toText(encodeJson(pop(L), 'readValue', true)));
}

function toLua(value: unknown, depth: number): Value {
  if (value === undefined || value === null) return undefined;
  if (typeof value === 'boolean' || typeof value === 'number') return value;
  if (typeof value === 'string' || typeof value === 'bigint') return fromText(String(value));
  if (value instanceof Uint8Array) return fromBytes(value);
  if (value instanceof Date) return value.toISOString();
  if (depth >= JSON_DEPTH) throw new Error('pushValue: the value contains itself, or is nested too deeply');

  const table = new Table();
  if (Array.isArray(value)) {
    for (const [index, item] of value.entries()) table.set(index + 1, toLua(item, depth + 1) ?? NULL);
    return table;
  }
  const kind = Object.prototype.toString.call(value).slice('[object '.length, -1);
  if (kind !== 'Object') throw new Error(`pushValue: a ${kind} has no Lua value. Give plain data.`);
  table.isObject = true;
  for (const [key, field] of Object.entries(value)) table.set(fromText(key), toLua(field, depth + 1));
  return table;
}
