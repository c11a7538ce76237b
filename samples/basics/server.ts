// One function written three ways: as a decorated method, in Lua, and against the raw Lua stack.
import { readFileSync } from 'node:fs';
import { type FunctionDocumentation, LuaServer } from 'yith';
import { Basics } from './basics';

/** Only the decorated method is documented and validated for you. */
function documented(name: string, description: string): FunctionDocumentation {
  const luadoc = '---@param input { str: string }\n---@return { str: string }';
  return { name, description, luadoc, signature: `${name}({ str: string }) -> { str: string }` };
}

void new LuaServer({
  name: 'basics',
  version: '1.0.0',
  services: [new Basics()],
  prelude: readFileSync(require.resolve('./prelude.lua'), 'utf8'),
  setup: [require.resolve('./setup')],
  documentation: [
    documented('do_something_in_lua', 'Print a text and answer it, from a helper written in Lua.'),
    documented('do_something_raw', 'Print a text and answer it, from a stack-level function.'),
  ],
}).run();
