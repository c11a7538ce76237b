// fengari's public API, which mirrors Lua's C API. Only what is used here is typed; the rest is there too.
import type { LuaState } from './internals';
import type { Functions, NativeFunction } from './values/value';

/** Bytes, or text that is encoded as UTF-8. */
type Text = Uint8Array | string;
type Continuation = (L: LuaState, status: number, context: unknown) => number;
type Constant =
  | `LUA_${'OK' | 'YIELD' | 'ERRRUN' | 'ERRSYNTAX' | 'ERRMEM' | 'ERRERR' | 'MULTRET'}`
  | `LUA_${'REGISTRYINDEX' | 'RIDX_GLOBALS' | 'OPEQ' | 'OPLT' | 'OPLE'}`
  | `LUA_T${'NONE' | 'NIL' | 'BOOLEAN' | 'LIGHTUSERDATA' | 'NUMBER' | 'STRING' | 'TABLE'}`
  | `LUA_T${'FUNCTION' | 'USERDATA' | 'THREAD'}`;

/** The functions and constants of `lua.h`. */
export interface Lua extends Readonly<Record<Constant, number>> {
  lua_absindex(L: LuaState, index: number): number;
  lua_call(L: LuaState, args: number, results: number): void;
  lua_callk(L: LuaState, args: number, results: number, context: unknown, next: Continuation | null): void;
  lua_checkstack(L: LuaState, slots: number): boolean;
  lua_compare(L: LuaState, left: number, right: number, operator: number): 0 | 1;
  lua_concat(L: LuaState, count: number): void;
  lua_error(L: LuaState): never;
  lua_getfield(L: LuaState, index: number, name: Text): number;
  lua_getglobal(L: LuaState, name: Text): number;
  lua_geti(L: LuaState, index: number, key: number): number;
  lua_gettop(L: LuaState): number;
  lua_insert(L: LuaState, index: number): void;
  lua_isinteger(L: LuaState, index: number): boolean;
  lua_isyieldable(L: LuaState): boolean;
  lua_len(L: LuaState, index: number): void;
  lua_newtable(L: LuaState): void;
  lua_newthread(L: LuaState): LuaState;
  lua_newuserdata(L: LuaState, size: number): object;
  lua_next(L: LuaState, index: number): 0 | 1;
  lua_pcall(L: LuaState, args: number, results: number, handler: number): number;
  lua_pcallk(
    L: LuaState,
    args: number,
    results: number,
    handler: number,
    context: unknown,
    next: Continuation | null,
  ): number;
  lua_pop(L: LuaState, count: number): void;
  lua_pushboolean(L: LuaState, value: boolean): void;
  lua_pushcclosure(L: LuaState, body: NativeFunction, upvalues: number): void;
  lua_pushcfunction(L: LuaState, body: NativeFunction): void;
  lua_pushinteger(L: LuaState, value: number): void;
  lua_pushlightuserdata(L: LuaState, value: unknown): void;
  lua_pushnil(L: LuaState): void;
  lua_pushnumber(L: LuaState, value: number): void;
  lua_pushstring(L: LuaState, value: Text): Uint8Array;
  lua_pushvalue(L: LuaState, index: number): void;
  lua_remove(L: LuaState, index: number): void;
  lua_resume(thread: LuaState, from: LuaState | null, args: number): number;
  lua_setfield(L: LuaState, index: number, name: Text): void;
  lua_setglobal(L: LuaState, name: Text): void;
  lua_seti(L: LuaState, index: number, key: number): void;
  lua_setmetatable(L: LuaState, index: number): boolean;
  lua_settop(L: LuaState, index: number): void;
  lua_status(L: LuaState): number;
  lua_toboolean(L: LuaState, index: number): boolean;
  lua_tointeger(L: LuaState, index: number): number;
  lua_tointegerx(L: LuaState, index: number): number | false;
  lua_tojsstring(L: LuaState, index: number): string | null;
  lua_tonumber(L: LuaState, index: number): number;
  lua_tostring(L: LuaState, index: number): Uint8Array | null;
  lua_tothread(L: LuaState, index: number): LuaState | null;
  lua_type(L: LuaState, index: number): number;
  lua_upvalueindex(upvalue: number): number;
  lua_xmove(from: LuaState, to: LuaState, count: number): void;
  lua_yield(L: LuaState, results: number): never;
  lua_yieldk(L: LuaState, results: number, context: unknown, next: Continuation | null): never;
}

/** The functions of `lauxlib.h`. */
export interface Lauxlib {
  luaL_argerror(L: LuaState, position: number, problem: Text): never;
  luaL_callmeta(L: LuaState, index: number, event: Text): boolean;
  luaL_checkany(L: LuaState, position: number): void;
  luaL_checkinteger(L: LuaState, position: number): number;
  luaL_checknumber(L: LuaState, position: number): number;
  luaL_checkstack(L: LuaState, slots: number, purpose: Text | null): void;
  luaL_checkstring(L: LuaState, position: number): Uint8Array;
  luaL_checktype(L: LuaState, position: number, type: number): void;
  luaL_error(L: LuaState, format: Text, ...values: unknown[]): never;
  luaL_getmetafield(L: LuaState, index: number, event: Text): number;
  luaL_len(L: LuaState, index: number): number;
  luaL_loadbufferx(L: LuaState, code: Uint8Array, size: number, name: Text, mode: Text | null): number;
  luaL_newstate(): LuaState;
  luaL_tolstring(L: LuaState, index: number): Uint8Array;
  luaL_where(L: LuaState, level: number): void;
}

// The build writes `adapted/`. Its modules import each other in circles that only resolve when entered from here.
const core = require('./adapted/fengaricore') as {
  to_luastring(text: string, cache?: boolean): Uint8Array;
  to_jsstring(bytes: Uint8Array): string;
};

export const { to_luastring, to_jsstring } = core;
export const lua = require('./adapted/lua') as Lua;
export const lauxlib = require('./adapted/lauxlib') as Lauxlib;

const STOCK_LIBRARIES = {
  lbaselib: (): unknown => require('./adapted/lbaselib'),
  lcorolib: (): unknown => require('./adapted/lcorolib'),
  lutf8lib: (): unknown => require('./adapted/lutf8lib'),
};

/** The functions of one of the libraries that are taken from fengari, which is loaded now if need be. */
export function stockFunctions<Name extends string>(module: keyof typeof STOCK_LIBRARIES): Functions<Name> {
  return (STOCK_LIBRARIES[module]() as { functions: Functions<Name> }).functions;
}
