import { lauxlib, lua, pop, push, Table, type Value } from '../../lua';

/** `json.null`. All states share it, so its metatable is out of a script's reach. */
export const NULL: Value = createNull();

function createNull(): Value {
  const L = lauxlib.luaL_newstate();
  const metatable = new Table();
  metatable.set('__name', 'json.null');
  metatable.set('__tostring', (thread) => push(thread, 'null'));
  metatable.set('__metatable', false);
  lua.lua_newuserdata(L, 0);
  push(L, metatable);
  lua.lua_setmetatable(L, -2);
  return pop(L);
}
