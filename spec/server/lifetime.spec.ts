import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { DefinitionError, Doc, LuaService, Prompt } from 'yith';
import { connectHttp, listen } from '../support/http';
import { Probe, untilAborted } from '../support/probe';
import { ROOT, until } from '../support/processes';
import { useServers } from '../support/servers';

const serve = useServers();

class Noting extends Probe {
  constructor(
    override readonly namespace: string,
    private readonly events: string[],
    private failures = 0,
  ) {
    super();
  }

  override async onStart() {
    if (this.failures-- > 0) throw new Error('no database');
    this.events.push(`start ${this.namespace}`);
  }

  override onStop() {
    this.events.push(`stop ${this.namespace}`);
  }
}

it('starts services once, at the first use, and stops them in reverse', async () => {
  const events: string[] = [];
  const server = serve({ services: [new Noting('a', events), new Noting('b', events)] });
  server.toolDefinitions('mcp');
  expect(events).toEqual([]);
  await Promise.all([server.evaluate('return 1'), server.callTool('help')]);
  await Promise.all([server.close(), server.close()]);
  expect(events).toEqual(['start a', 'start b', 'stop b', 'stop a']);
  await expect(server.evaluate('return 1')).rejects.toThrow('has been closed');
});

it('undoes a start that fails, and can try again', async () => {
  const events: string[] = [];
  const server = serve({ services: [new Noting('a', events), new Noting('b', events, 1)] });
  await expect(server.evaluate('return 1')).rejects.toThrow('no database');
  expect((await server.evaluate('return 1')).value).toBe(1);
  expect(events).toEqual(['start a', 'stop a', 'start a', 'start b']);
});

it('cancels running and waiting evaluations on close', async () => {
  let running = false;
  const server = serve({
    services: [new Probe(({ signal }) => ((running = true), untilAborted(signal)))],
    limits: { sandboxes: 1 },
  });
  const results = Promise.all([server.evaluate('look()'), server.evaluate('look()')]);
  await until(() => running);
  await server.close();
  expect((await results).map((result) => result.error?.kind)).toEqual(['cancelled', 'cancelled']);
});

it('lists every mistake in the options at once', () => {
  const attempt = () =>
    serve({
      name: '',
      readonly: true,
      maskErrors: 'false',
      limits: { queue: -1 },
      timeZone: 'Mars',
      http: { allowedHosts: ['https://a.example'], maxSesions: 1 },
    } as any);
  expect(attempt).toThrow(DefinitionError);
  for (const part of [
    'name is "". Give a string that is not empty',
    'Did you mean readOnly?',
    'maskErrors is "false". Give true or false',
    'limits.queue',
    'timeZone',
    'http.allowedHosts',
    'Did you mean maxSessions?',
  ]) {
    expect(attempt).toThrow(part);
  }
});

it('takes a setup module as a file URL, which is what an ES module has', async () => {
  const server = serve({ setup: [pathToFileURL(join(ROOT, 'samples/basics/setup.ts')).href] });
  expect((await server.evaluate('do_something_raw({ str = "a" }).str')).value).toBe('You said: a');
});

it('does not blame a read-only setting for a documented helper that is missing', async () => {
  const server = serve({
    documentation: [{ name: 'helper', signature: 'helper()', description: 'Absent.' }],
  });
  const { error } = await server.evaluate('helper()');
  expect(error?.kind).toBe('unknown-function');
  expect(error?.message).not.toContain('read-only');
});

it('lets a caller give up on a start that hangs', async () => {
  let release!: () => void;
  const slow = Object.assign(new Probe(), {
    onStart: () => new Promise<void>((resolve) => (release = resolve)),
  });
  const { isError } = await serve({ services: [slow] }).callTool(
    'evaluate',
    { code: 'look()' },
    { signal: AbortSignal.timeout(10) },
  );
  release();
  expect(isError).toBe(true);
});

it('holds a prompt to the time limit', async () => {
  let signal!: AbortSignal;
  class Stuck extends LuaService {
    @Prompt() @Doc('Never ready.') stuck(): Promise<string> {
      signal = this.context.signal;
      return new Promise(() => {});
    }
  }
  const { url, close } = await listen(
    serve({ services: [new Stuck()], limits: { timeoutMs: 50 } }).httpHandler(),
  );
  await expect((await connectHttp(url)).getPrompt({ name: 'stuck' })).rejects.toThrow('timeoutMs');
  close();
  expect(signal.aborted).toBe(true);
});
