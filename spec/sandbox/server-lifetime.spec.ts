import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { until } from '../support/processes';
import { isAlive, sandboxesOf } from './processes';

function serve(code: string) {
  const child = spawn(process.execPath, [require.resolve('./small-server'), code], { detached: true });
  const server = { child, pid: child.pid!, output: '', closed: once(child, 'close') };
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (server.output += text));
  return server;
}

describe('a server process', () => {
  it('lives while a script runs, and is not kept alive by idle sandboxes', async () => {
    const server = serve('for i = 1, 1e6 do end');
    expect(await server.closed).toEqual([0, null]);
    expect(server.output).toBe('returned\n');
  });

  it('ends quietly after a script ran out of memory, while the replacement is starting', async () => {
    const server = serve('local s = "x" while true do s = s .. s end');
    expect(await server.closed).toEqual([0, null]);
    expect(server.output).toBe('memory\n');
  });

  it.each(['SIGINT', 'SIGTERM'])('keeps its sandboxes when its process group gets %s', async (signal) => {
    const server = serve('await_signal()');
    await until(() => server.output);
    process.kill(-server.pid, signal);
    await server.closed;
    expect(server.output).toBe('waiting\nreturned\n');
  });

  it.each([
    'await_signal()',
    'while true do end',
    'local function f() return f() end f()',
    'return ("a"):rep(10000):find(".-.-.-.-b")',
    'table.move({}, 1, 1e15, 2)',
  ])('leaves no sandbox when it is killed during %s', async (code) => {
    const server = serve(`print("go") ${code}`);
    await until(() => server.output);
    const sandboxes = sandboxesOf(server.pid);
    expect(sandboxes).toHaveLength(1);
    server.child.kill('SIGKILL');
    await until(() => !isAlive(sandboxes[0]));
  });
});
