// Runs inside the sandbox process, with every fresh state.
import type { Setup } from 'yith';

const setup: Setup = (state, { lua, print, abort, readValue, pushValue }) => {
  lua.lua_register(state, 'do_something_raw', (L) => {
    const str = (readValue(L, 1) as { str?: unknown } | null | undefined)?.str;
    if (typeof str !== 'string') return abort('do_something_raw: give a table with the string str.');
    print(str);
    pushValue(L, { str: `You said: ${str}` });
    return 1;
  });
};

export default setup;
