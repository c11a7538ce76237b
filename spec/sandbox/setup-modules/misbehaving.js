// Gives Lua the means to play a sandbox that has gone wrong.
const fs = require('node:fs');

module.exports = (state, { lua, readValue }) => {
  lua.lua_register(state, 'send_frame', (L) => {
    const body = Buffer.from(readValue(L, 1));
    const header = Buffer.alloc(4);
    header.writeUInt32LE(readValue(L, 2) ?? body.length);
    fs.writeSync(3, Buffer.concat([header, body]));
    return 0;
  });
  lua.lua_register(state, 'exit', () => process.exit(7));
};
