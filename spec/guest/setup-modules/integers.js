module.exports = (state, { lua, lauxlib, readValue, pushValue }) => {
  lua.lua_register(state, 'twice', (L) => {
    lua.lua_pushinteger(L, 2 * lauxlib.luaL_checkinteger(L, 1));
    return 1;
  });
  lua.lua_register(state, 'type_read', (L) => {
    pushValue(L, typeof readValue(L, 1));
    return 1;
  });
};
