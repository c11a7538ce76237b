import { Setup } from 'yith';
import { Greeting } from './greeting';

const setup: Setup = (
  state,
  { lua, lauxlib, to_jsstring, to_luastring, print, abort, readValue, pushValue },
) => {
  lua.lua_pushcfunction(state, (L) => {
    const name = to_jsstring(lauxlib.luaL_checkstring(L, 1));
    if (name === 'nobody') abort('nobody is there');
    if (name === 'twice') abort('greet: named once');
    print(`greeting ${name}`);
    lua.lua_pushstring(L, to_luastring(`${Greeting.Plain} ${name}`));
    return 1;
  });
  lua.lua_setglobal(state, to_luastring('greet'));

  lua.lua_register(state, 'wrap', (L) => {
    pushValue(L, {
      got: readValue(L, 1),
      list: [null],
      at: new Date(0),
      id: 2n ** 64n,
      bytes: Buffer.from('é'),
    });
    return 1;
  });
  lua.lua_register(state, 'explode', () => {
    throw new Error('thrown in JavaScript');
  });
};

export default setup;
