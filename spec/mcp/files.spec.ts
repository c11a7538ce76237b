import type { Client } from '@modelcontextprotocol/sdk/client/index.js';
import type { LuaServerOptions } from 'yith';
import { connectHttp, evaluation, INITIALIZE, listen, post } from '../support/http';
import { Probe } from '../support/probe';
import { callText, connect, run } from '../support/processes';
import { useServers } from '../support/servers';
import { handleIn, MapStore } from '../support/store';

const REPORTS = 'spec/fixtures/reports.ts';
const serve = useServers();
const closers: (() => unknown)[] = [];
afterEach(() => Promise.all(closers.splice(0).map((close) => close())));

async function overHttp(options: Partial<LuaServerOptions>) {
  const { url, close } = await listen(serve(options).httpHandler());
  closers.push(close);
  return url;
}

const contentOf = async (client: Client, code: string) =>
  (await client.callTool({ name: 'evaluate', arguments: { code } })).content as any[];

it('links files that a stdio client can read, up to the largest', async () => {
  const client = await connect(REPORTS);
  closers.push(() => client.close());
  const [{ text }, small, large] = await contentOf(
    client,
    'attach("a b.csv", "é,1") attach("large.txt", ("\\1"):rep(4 * 1024 * 1024) .. ("x"):rep(3 * 1024 * 1024))',
  );
  const { uri } = small;
  expect(small).toEqual({ type: 'resource_link', uri, name: 'a b.csv', mimeType: 'text/csv', size: 4 });
  expect(text).toContain(uri);
  expect((await client.readResource({ uri })).contents).toEqual([{ uri, mimeType: 'text/csv', text: 'é,1' }]);
  const [{ blob }] = (await client.readResource({ uri: large.uri })).contents as any[];
  expect(Buffer.byteLength(blob, 'base64')).toBe(7 * 1024 * 1024);
  expect((await client.listResources()).resources).toEqual([]);

  const tooLarge = await callText(client, 'evaluate', {
    code: 'attach("a", ("x"):rep(7 * 1024 * 1024 + 1))',
  });
  expect(tooLarge).toEqual({ isError: true, text: expect.stringContaining('at most 7 MiB') });
});

it('gives a client of an older revision the address, and no link', async () => {
  const attach = evaluation('attach("a.txt", "x")');
  const input = [{ ...INITIALIZE, params: { ...INITIALIZE.params, protocolVersion: '2025-03-26' } }, attach]
    .map((message, id) => `${JSON.stringify({ jsonrpc: '2.0', id, ...message })}\n`)
    .join('');
  const url = await overHttp({ http: { stateless: true } });
  for (const reply of [(await run(REPORTS, [], { input })).stdout, (await post(url, attach)).body]) {
    expect(reply).toContain('yith://files/');
    expect(reply).not.toContain('resource_link');
  }
  expect((await post(url, attach, { 'MCP-Protocol-Version': '2025-06-18' })).body).toContain('resource_link');
});

it.each([
  ['subject', { authenticate: (subject: string) => ({ subject }), http: { stateless: true } }],
  ['session', {}],
])('keeps files and values to their %s', async (_caller, options) => {
  const url = await overHttp(options);
  const [ann, bob] = [await connectHttp(url, 'ann'), await connectHttp(url, 'bob')];
  const [{ text }, { uri }] = await contentOf(ann, 'keep(7) attach("a.bin", "\\xff")');
  const code = `return kept("${handleIn(text)}")`;
  expect((await ann.readResource({ uri })).contents).toMatchObject([{ blob: '/w==' }]);
  expect((await callText(ann, 'evaluate', { code })).text).toBe('7');
  await expect(bob.readResource({ uri })).rejects.toThrow('There is no such file');
  expect((await callText(bob, 'evaluate', { code })).isError).toBe(true);
});

it("says so when the store does not take a handler's file", async () => {
  const store = Object.assign(new MapStore(), { fault: () => Promise.reject(new Error('down')) });
  const url = await overHttp({ store, services: [new Probe(({ attach }) => attach('a.txt', 'x'))] });
  expect(await contentOf(await connectHttp(url), 'local _ = save()')).toEqual([
    { type: 'text', text: "[Not attached: a.txt (the server's store is unavailable)]" },
  ]);
});
