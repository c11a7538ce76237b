import { spawnSync } from 'node:child_process';
import { Probe } from '../support/probe';
import { ROOT, until } from '../support/processes';
import { useServers } from '../support/servers';

const serve = useServers();
const as = (subject: string) => ({ auth: { subject, scopes: [] } });

/** `look(name)` waits until the spec ends it. */
function holding(limits) {
  const held: { name: string; end: () => void }[] = [];
  const probe = new Probe((_context, name) => new Promise<void>((end) => held.push({ name, end })));
  return { held, server: serve({ services: [probe], limits }) };
}

it('ends a wait after queueMs, and says that nothing ran', async () => {
  const { held, server } = holding({ sandboxes: 1, queueMs: 20 });
  const first = server.evaluate('look("a")');
  await until(() => held.length === 1);
  expect((await server.evaluate('look("b")')).error).toEqual({
    kind: 'busy',
    message: expect.stringMatching(/within 20 ms \(queueMs\)\. Nothing ran/),
  });
  held[0].end();
  await first;
  expect((await server.evaluate('return 1')).value).toBe(1);
  expect(held).toHaveLength(1);
});

describe('an authenticated caller', () => {
  it('leaves a sandbox, and places in the queue, to the others', async () => {
    const { held, server } = holding({ sandboxes: 3, queue: 5 });
    const runs = Array.from({ length: 8 }, () => server.evaluate('look("a")', as('a')));
    expect((await runs[7]).error?.message).toContain('too many of your own scripts');
    await until(() => held.length === 2);
    expect((await server.evaluate('return 1', as('b'))).value).toBe(1);
    expect(held).toHaveLength(2);
  });

  it('takes turns with the others', async () => {
    const { held, server } = holding({ sandboxes: 1 });
    const runs = [...'aaaabb'].map((name) => server.evaluate(`look("${name}")`, as(name)));
    for (const turn of runs.keys()) (await until(() => held[turn])).end();
    expect(held.map(({ name }) => name).join('')).toBe('ababaa');
  });
});

describe('a handler that evaluates a script', () => {
  function nesting(sandboxes: number, auth?) {
    const probe = new Probe(async (_context, code) => (await server.evaluate(code, auth)).text);
    const server = serve({ services: [probe], limits: { sandboxes } });
    return server;
  }

  it('gets its answer while a sandbox is free, even the last', async () => {
    expect((await nesting(2, as('a')).evaluate('look("return 7")', as('a'))).value).toBe('7');
  });

  it.each([
    [1, 'look("return 7")'],
    [2, 'look("look([[return 7]])")'],
  ])('is told when all %i sandboxes wait for such handlers', async (sandboxes, code) => {
    expect((await nesting(sandboxes).evaluate(code)).value).toContain('a handler called evaluate');
  });

  it('can leave that script to run after its own', async () => {
    let later;
    const server = serve({
      services: [new Probe(() => void (later = server.evaluate('7')))],
      limits: { sandboxes: 1 },
    });
    await server.evaluate('look()');
    expect((await later).value).toBe(7);
  });
});

it('queues for the sandboxes that exist when descriptors run out', () => {
  const program = `const { LuaServer } = require('yith');
    const { closeSync, openSync } = require('node:fs');
    const server = new LuaServer({ name: 'a', version: '1', services: [] });
    server.evaluate('return 0').then(async () => {
      const spare = [];
      try { for (;;) spare.push(openSync(process.execPath)); } catch {}
      spare.splice(0, 12).forEach((descriptor) => closeSync(descriptor));
      const results = await Promise.all(Array.from({ length: 40 }, (_, n) => server.evaluate('return ' + n)));
      console.log(results.filter(({ value }, n) => value === n).length);
    });`;
  const { stdout, stderr } = spawnSync(
    '/bin/sh',
    ['-c', 'ulimit -n 64 && exec "$0" -e "$1"', process.execPath, program],
    {
      cwd: ROOT,
      encoding: 'utf8',
    },
  );
  expect(stdout).toBe('40\n');
  expect(stderr.match(/scripts will wait for the others/g)).toHaveLength(1);
});
