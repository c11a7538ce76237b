// The peer engines, in this process and unvalidated. Each run has a fresh state and a host function `rows`.
import { Monty } from '@pydantic/monty';
import fengari from 'fengari';
import { getQuickJS } from 'quickjs-emscripten';
import { LuaFactory } from 'wasmoon';

const { lua, lauxlib, lualib, to_luastring } = fengari;
const quickJs = await getQuickJS();
const factory = new LuaFactory();

function pushRows(L, rows) {
  lua.lua_createtable(L, rows.length, 0);
  rows.forEach((row, index) => {
    lua.lua_createtable(L, 0, 5);
    for (const key in row) {
      const value = row[key];
      if (typeof value === 'number') lua.lua_pushinteger(L, value);
      else if (typeof value === 'string') lua.lua_pushliteral(L, value);
      else lua.lua_pushboolean(L, value);
      lua.lua_setfield(L, -2, to_luastring(key, true));
    }
    lua.lua_rawseti(L, -2, index + 1);
  });
  return 1;
}

const wasmoon = (enableProxy) => async (workload, rows) => {
  const engine = await factory.createEngine({ enableProxy });
  try {
    engine.global.set('rows', () => rows);
    return engine.doStringSync(workload.lua);
  } finally {
    engine.global.close();
  }
};

/** An engine with several ways to pass data has each of them timed, and the fastest is reported. */
export const engines = {
  fengari: [
    (workload, rows) => {
      const L = lauxlib.luaL_newstate();
      lualib.luaL_openlibs(L);
      lua.lua_register(L, to_luastring('rows'), (state) => pushRows(state, rows));
      if (lauxlib.luaL_dostring(L, to_luastring(workload.lua))) throw new Error(lua.lua_tojsstring(L, -1));
      return lua.lua_tonumber(L, -1);
    },
  ],
  wasmoon: [wasmoon(true), wasmoon(false)],
  QuickJS: [
    (workload, rows) => {
      const context = quickJs.newContext();
      try {
        context
          .newFunction('rowsText', () => context.newString(JSON.stringify(rows)))
          .consume((handle) => context.setProp(context.global, 'rowsText', handle));
        const code = `const rows = () => JSON.parse(rowsText());\n${workload.js}`;
        return context.unwrapResult(context.evalCode(code)).consume((handle) => context.getNumber(handle));
      } finally {
        context.dispose();
      }
    },
  ],
  Monty: [(workload, rows) => new Monty(workload.python).run({ externalFunctions: { rows: () => rows } })],
};
