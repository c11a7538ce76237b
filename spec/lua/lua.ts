import { LuaServer, type LuaServerOptions } from 'yith';

/** A server for one spec file, and ways to run a chunk named `s` in it. */
export function useLua(options: Partial<LuaServerOptions> = {}) {
  const server = new LuaServer({ name: 'lua', version: '1.0.0', services: [], ...options });
  afterAll(() => server.close());

  /** The chunk's results with spaces between them, or `error: ` and its message. */
  async function run(code: string) {
    const result = await server.evaluate(`local chunk, problem = load([=====[${code} ]=====], "=s")
      local results = chunk and table.pack(pcall(chunk)) or { n = 2, false, problem }
      for i = 2, results.n do results[i] = tostring(results[i]) end
      print((results[1] and "" or "error: ") .. table.concat(results, " ", 2, results.n))`);
    expect(result.error).toBeUndefined();
    return result.output.slice(0, -1);
  }

  /** One test for each chunk. A text is what real Lua 5.3 gives; a pattern is an error of our own. */
  function gives(cases: [code: string, outcome: string | RegExp][]) {
    it.each(cases)('%s', async (code, outcome) => {
      const got = await run(code);
      if (typeof outcome === 'string') expect(got).toBe(outcome);
      else expect(got).toMatch(new RegExp(`^error: .*${outcome.source}`));
    });
  }

  return { server, run, gives };
}
