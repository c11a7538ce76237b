// Gives Lua `walls(folder)`, which reports what JavaScript inside a sandbox is allowed to do to that folder.
const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const { Worker } = require('node:worker_threads');

function attempt(action) {
  try {
    action();
    return 'allowed';
  } catch (error) {
    return error.code ?? error.name;
  }
}

module.exports = (state, { lua, readValue, pushValue }) => {
  lua.lua_register(state, 'walls', (L) => {
    const folder = readValue(L, 1);
    pushValue(L, {
      read: attempt(() => fs.readdirSync(folder)),
      write: attempt(() => fs.writeFileSync(path.join(folder, 'written'), '')),
      spawn: attempt(() => execFileSync(process.execPath, ['--version'])),
      worker: attempt(() => new Worker('', { eval: true })),
      generate: attempt(() => new Function('return 1')),
      // The guest sets its own time zone, and macOS gives every process a text encoding.
      environment: Object.keys(process.env).filter((name) => name !== 'TZ' && !name.startsWith('__CF')),
    });
    return 1;
  });
  lua.lua_register(state, 'pid', (L) => {
    lua.lua_pushinteger(L, process.pid);
    return 1;
  });
};
