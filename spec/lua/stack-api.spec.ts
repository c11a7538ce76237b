import * as engine from '../../dist/lua';
import { createState } from '../../dist/lua/libraries';

// Set-up modules get all of fengari's API, typed or not.
const { lua, lauxlib, to_luastring } = engine as any;

function evaluate(L: unknown, code: string) {
  expect(lauxlib.luaL_dostring(L, to_luastring(code))).toBeFalsy();
  return engine.argument(L as any, lua.lua_gettop(L));
}

describe("fengari's public API", () => {
  it('passes 53-bit integers both ways, as values and as keys', () => {
    const L = createState();
    lua.lua_newtable(L);
    lua.lua_pushinteger(L, -Number.MAX_SAFE_INTEGER);
    lua.lua_rawseti(L, -2, 2 ** 40);
    lua.lua_setglobal(L, 't');
    evaluate(L, 'return t[1 << 40] + 1');
    expect([lua.lua_isinteger(L, -1), lauxlib.luaL_checkinteger(L, -1)]).toEqual([true, 2 - 2 ** 53]);
  });

  it('passes strings as bytes', () => {
    const L = createState();
    const bytes = Uint8Array.from({ length: 256 }, (_, byte) => byte);
    lua.lua_pushstring(L, bytes);
    lua.lua_setglobal(L, 's');
    evaluate(L, 'return s:reverse()');
    expect([...lua.lua_tostring(L, -1)]).toEqual([...bytes].reverse());
  });

  it('walks a table and keeps references', () => {
    const L = createState();
    evaluate(L, 'return { "é", x = 2.0 }');
    const reference = lauxlib.luaL_ref(L, lua.LUA_REGISTRYINDEX);
    lua.lua_rawgeti(L, lua.LUA_REGISTRYINDEX, reference);
    const values = [];
    for (lua.lua_pushnil(L); lua.lua_next(L, -2); lua.lua_pop(L, 1)) values.push(lua.lua_tojsstring(L, -1));
    expect(values).toEqual(['é', '2.0']);
  });

  it('makes userdata with metatables, and closures with upvalues', () => {
    const L = createState();
    lua.lua_newuserdata(L, 0).count = 40;
    lauxlib.luaL_newmetatable(L, to_luastring('Counter'));
    lua.lua_pushinteger(L, 2);
    const next = (thread: unknown) => {
      const { count } = lauxlib.luaL_checkudata(thread, 1, to_luastring('Counter'));
      lua.lua_pushinteger(thread, count + lua.lua_tointeger(thread, lua.lua_upvalueindex(1)));
      return 1;
    };
    lua.lua_pushcclosure(L, next, 1);
    lua.lua_setfield(L, -2, '__call');
    lua.lua_setmetatable(L, -2);
    lua.lua_setglobal(L, 'counter');
    expect(
      evaluate(L, 'local byKey = { [counter] = counter } return byKey[counter]() .. type(counter)'),
    ).toBe('42userdata');
  });
});
