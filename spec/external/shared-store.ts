// Two stateless replicas on one real Valkey or Redis, which is then stopped and started again.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { main } from '../support/external';
import { connectHttp, listen, startHttp } from '../support/http';
import { callText, until } from '../support/processes';
import { handleIn } from '../support/store';

async function startDatabase(port: string) {
  const settings = ['--port', port, '--bind', '127.0.0.1', '--save', ''];
  const child = spawn(process.argv[2] ?? 'valkey-server', settings, { stdio: ['ignore', 'pipe', 'inherit'] });
  let log = '';
  child.stdout.on('data', (text) => (log += text));
  await until(() => log.includes('Ready to accept'));
  return child;
}

main(async () => {
  const free = await listen(() => {});
  free.close();
  const { port } = new URL(free.url);
  let database = await startDatabase(port);
  const start = () =>
    startHttp('spec/fixtures/reports.ts', ['--stateless'], { REDIS_URL: `redis://127.0.0.1:${port}` });
  const [one, two] = [await start(), await start()];
  try {
    const [first, second, stranger] = await Promise.all([
      connectHttp(one.url, 'a'),
      connectHttp(two.url, 'a'),
      connectHttp(two.url, 'b'),
    ]);
    const run = async (client: typeof first, code: string) =>
      (await callText(client, 'evaluate', { code })).text;

    const handle = handleIn(await run(first, 'keep({ n = 3.0, bytes = "\\255", id = 1 << 62 })'));
    const read = `local v = kept("${handle}") print(v.n, v.bytes:byte(), v.id)`;
    assert.equal((await run(second, read)).trim(), '3.0\t255\t4611686018427387904');
    assert.match(await run(stranger, read), /there is no value/);

    const cut = handleIn(await run(first, 'local t = {} for i = 1, 50000 do t[i] = i end return t'));
    assert.equal(await run(second, `#kept("${cut}")`), '50000');

    const reply: any = await first.callTool({
      name: 'evaluate',
      arguments: { code: 'attach("a.csv", "1,2")' },
    });
    const { uri } = reply.content.find(({ type }: any) => type === 'resource_link');
    assert.deepEqual((await second.readResource({ uri })).contents, [
      { uri, mimeType: 'text/csv', text: '1,2' },
    ]);
    await assert.rejects(stranger.readResource({ uri }), /no such file/);

    const docs = async (client: typeof first) => (await callText(client, 'docs', { name: 'look' })).text;
    await run(first, 'look({ id = 1 })');
    await until(async () => (await docs(second)).includes('{ id: integer }'));
    assert.doesNotMatch(await docs(stranger), /observed/);

    database.kill();
    await once(database, 'exit');
    assert.equal(await run(second, 'look({ id = 2 }).id'), '2');
    assert.match(await docs(second), /function look/);
    for (const code of [read, 'keep(1)']) assert.match(await run(second, code), /store is unavailable/);

    database = await startDatabase(port);
    let again: string | undefined;
    await until(async () => (again = handleIn(await run(first, 'keep(7)'))) !== undefined);
    await until(async () => (await run(second, `kept("${again}")`)) === '7');
    console.log(
      'ok: values, files and shapes pass between replicas, and an outage fails only what needs the store',
    );
  } finally {
    for (const child of [database, one.child, two.child]) child.kill();
  }
});
