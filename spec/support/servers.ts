import type { LuaServer, LuaServerOptions } from 'yith';
import { shopServer } from './shop';

/** Makes servers that are closed when the spec's tests have run, and whose log is kept in `logged`. */
export function useServers() {
  const servers: LuaServer[] = [];
  afterEach(() => Promise.all(servers.splice(0).map((server) => server.close())));
  return (options: Partial<LuaServerOptions> = {}) => {
    const logged: { message: string; cause: unknown }[] = [];
    const server = shopServer({
      logger: { error: (message, cause) => logged.push({ message, cause }) },
      ...options,
    });
    servers.push(server);
    return Object.assign(server, { logged });
  };
}

export async function toolText(server: LuaServer, name: string, args?: unknown, options?: object) {
  return (await server.callTool(name, args, options)).content[0].text;
}

/** A failed script's reply, without its last line, which offers a resume. */
export function beforeResume(text: string) {
  expect(text).toMatch(/resume = "r_\w+"\.?$/);
  return text.slice(0, text.lastIndexOf('\n'));
}
