import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { ElicitRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import express from 'express';
import { setTimeout as sleep } from 'node:timers/promises';
import type { LuaServerOptions } from 'yith';
import { connectHttp, evaluation, INITIALIZE, listen, post, startHttp } from '../support/http';
import { Probe, untilAborted } from '../support/probe';
import { callText, run, until } from '../support/processes';
import { useServers } from '../support/servers';

const WORKBENCH = 'spec/fixtures/workbench.ts';
const serve = useServers();
const closers: (() => unknown)[] = [];
afterEach(() => Promise.all(closers.splice(0).map((close) => close())));

async function mounted(options: Partial<LuaServerOptions> = {}, wrap = (handler: any) => handler) {
  const { url, close } = await listen(wrap(serve(options).httpHandler()));
  closers.push(close);
  return url;
}

const session = async (url: string) => ({
  'Mcp-Session-Id': (await post(url, INITIALIZE)).headers['mcp-session-id'],
});

it.each([
  ['node:http', (handler: any) => handler],
  ['Express', (handler: any) => express().use('/mcp', handler)],
  ['Express with a body parser', (handler: any) => express().use(express.json()).use('/mcp', handler)],
])('mounts in %s', async (_name, wrap) => {
  const url = await mounted({}, wrap);
  expect((await callText(await connectHttp(url), 'evaluate', { code: 'add({a = 1, b = 2}).sum' })).text).toBe(
    '3',
  );
  expect(await (await fetch(`${url}/health`)).json()).toEqual({ status: 'ok' });
});

describe('the source of a request', () => {
  it.each([
    [{ Host: 'localhost:80' }, 200],
    [{ Host: '[::1]:80', Origin: 'http://localhost:5173' }, 200],
    [{ Host: 'API.example:443' }, 200],
    [{ Host: 'api.example', Origin: 'https://app.example' }, 200],
    [{ Host: 'evil.example' }, 403],
    [{ Host: 'localhost.evil.example' }, 403],
    [{ Host: '127.0.0.1.evil.example' }, 403],
    [{ Host: 'evil.example@localhost' }, 403],
    [{ Origin: 'https://evil.example' }, 403],
    [{ Origin: 'https://app.example.evil.example' }, 403],
    [{ Origin: 'null' }, 403],
    [{ Host: 'api.example', Origin: 'http://localhost' }, 403],
  ])('%j gets %d', async (headers, status) => {
    const url = await mounted({
      http: { allowedHosts: ['api.example'], allowedOrigins: ['https://app.example/'] },
    });
    expect((await post(url, INITIALIZE, headers)).status).toBe(status);
  });

  it('may be an allowed page, which gets the CORS headers', async () => {
    const url = await mounted({
      authenticate: () => undefined,
      http: { allowedOrigins: ['https://app.example'] },
    });
    expect(await post(url, '', { Origin: 'https://app.example' }, { method: 'OPTIONS' })).toMatchObject({
      status: 204,
      headers: { 'access-control-allow-origin': 'https://app.example' },
    });
  });

  it.each([
    [undefined, 403],
    [true, 200],
  ])(
    'beyond loopback, with no authentication and allowUnauthenticated %p, gets %d',
    async (allowUnauthenticated, status) => {
      const asIfPublic = (handler: any) => (request: any, response: any) => {
        Object.defineProperty(request.socket, 'localAddress', { value: '192.0.2.1' });
        handler(request, response);
      };
      expect(
        (await post(await mounted({ http: { allowUnauthenticated } }, asIfPublic), INITIALIZE)).status,
      ).toBe(status);
    },
  );
});

it('refuses a body that is too large or malformed, and carries on', async () => {
  const url = await mounted({ limits: { codeBytes: 100 }, http: { stateless: true } });
  const large = evaluation('x'.repeat(70_000));
  expect((await post(url, large)).status).toBe(413);
  expect((await post(url, large, { 'Transfer-Encoding': 'chunked' })).status).toBe(413);
  expect((await post(url, '{')).status).toBe(400);
  expect((await post(url, { method: 'ping', params: { list: Array(20_000).fill(0) } })).status).toBe(413);
  expect((await post(url, { method: 'ping', params: { text: '",'.repeat(20_000) } })).status).toBe(200);
  expect((await post(url, evaluation('return 42'))).body).toContain('"text":"42"');
});

describe('sessions', () => {
  it('carry progress, approval and cancellation', async () => {
    let signal: AbortSignal | undefined;
    const probe = new Probe((context, value) => {
      context.progress(1, 2);
      return value === 'hang' ? untilAborted((signal = context.signal)) : sleep(50, value);
    });
    const client = new Client({ name: 'spec', version: '1.0.0' }, { capabilities: { elicitation: {} } });
    client.setRequestHandler(ElicitRequestSchema, () => ({ action: 'accept' }));
    await connectHttp(await mounted({ services: [probe] }), undefined, client);
    const onprogress = jest.fn();
    expect((await client.callTool(evaluation('wipe(7)').params, undefined, { onprogress })).content).toEqual([
      { type: 'text', text: '7' },
    ]);
    expect(onprogress).toHaveBeenCalledWith(expect.objectContaining({ progress: 1, total: 2 }));

    const controller = new AbortController();
    client
      .callTool(evaluation('look("hang")').params, undefined, { signal: controller.signal })
      .catch(() => {});
    await until(() => signal);
    controller.abort();
    await until(() => signal!.aborted);
  });

  it("end a cancelled request's stream", async () => {
    let running = false;
    const url = await mounted({
      services: [new Probe(({ signal }) => ((running = true), untilAborted(signal)))],
    });
    const headers = await session(url);
    const reply = post(url, evaluation('look()'), headers);
    await until(() => running);
    await post(url, { id: undefined, method: 'notifications/cancelled', params: { requestId: 1 } }, headers);
    expect((await reply).body).not.toContain('result');
  });

  it('are capped, and a place is freed by DELETE', async () => {
    const url = await mounted({ http: { maxSessions: 2 } });
    expect((await post(url, { method: 'ping' })).status).toBe(400);
    const [first] = [await session(url), await session(url)];
    expect((await post(url, INITIALIZE)).status).toBe(503);
    expect((await post(url, '', first, { method: 'DELETE' })).status).toBe(200);
    expect((await post(url, { method: 'ping' }, first)).status).toBe(404);
    expect((await post(url, INITIALIZE)).status).toBe(200);
  });

  it('expire when idle, but not during a request', async () => {
    const url = await mounted({ http: { sessionIdleMs: 1000, maxSessions: 1 } });
    const headers = await session(url);
    expect((await post(url, evaluation('slow(1500, "late")'), headers)).body).toContain('late');
    await until(async () => (await post(url, INITIALIZE)).status === 200);
    expect((await post(url, { method: 'ping' }, headers)).status).toBe(404);
  });
});

describe('a stateless server', () => {
  it('issues no session, and says why it cannot ask for approval', async () => {
    const url = await mounted({ services: [new Probe()], http: { stateless: true } });
    expect(await session(url)).toEqual({ 'Mcp-Session-Id': undefined });
    expect((await post(url, evaluation('wipe(1)'))).body).toContain('stateless server cannot reach the user');
  });

  it('cancels an evaluation whose connection drops', async () => {
    let signal: AbortSignal | undefined;
    const url = await mounted({
      services: [new Probe((context) => untilAborted((signal = context.signal)))],
      http: { stateless: true },
    });
    const controller = new AbortController();
    post(url, evaluation('look()'), {}, { signal: controller.signal }).catch(() => {});
    await until(() => signal);
    controller.abort();
    await until(() => signal!.aborted);
    expect(signal!.reason.name).toBe('AbortError');
  });
});

describe('under load', () => {
  it('gives each of 200 evaluations sent at once its own answer', async () => {
    const client = await connectHttp(await mounted());
    const numbers = Array.from({ length: 200 }, (_, n) => n);
    const replies = await Promise.all(
      numbers.map((n) => callText(client, 'evaluate', { code: `print(${n}) return slow(5, ${n}) * 2` })),
    );
    expect(replies.map((reply) => reply.text)).toEqual(numbers.map((n) => `${n}\n${n * 2}`));
  });

  it('says "busy" past the queue while the others still wait, and recovers', async () => {
    let open!: () => void;
    const gate = new Promise<void>((resolve) => (open = resolve));
    const client = await connectHttp(
      await mounted({ services: [new Probe(() => gate)], limits: { sandboxes: 2, queue: 3 } }),
    );
    const texts: string[] = [];
    const all = Promise.all(
      Array.from({ length: 9 }, async () =>
        texts.push((await callText(client, 'evaluate', { code: 'look() return 1' })).text),
      ),
    );
    await until(() => texts.length === 4);
    open();
    await all;
    expect(texts).toEqual([...Array(4).fill(expect.stringContaining('busy')), ...Array(5).fill('1')]);
    expect((await callText(client, 'evaluate', { code: 'return 2' })).text).toBe('2');
  });
});

describe('the http command', () => {
  it('listens on loopback, and on SIGTERM stops accepting, finishes its work, then stops the services', async () => {
    const { url, child, seen, ended } = await startHttp(WORKBENCH, ['--stateless']);
    expect(url).toContain('127.0.0.1');
    expect((await fetch(new URL('/health', url))).status).toBe(200);
    expect((await fetch(new URL('/other', url))).status).toBe(404);
    const reply = post(url, evaluation('bench.wait(1500) return "whole"'));
    await until(() => seen.stderr.includes('waiting'));
    child.kill('SIGTERM');
    await until(() =>
      post(url, { method: 'ping' }).then(
        () => false,
        () => true,
      ),
    );
    expect((await reply).body).toContain('whole');
    expect(await ended).toMatchObject({ status: 0, stderr: expect.stringMatching(/finished\nstopped\n$/) });
  });

  it('cancels what outlasts the deadline, and still replies', async () => {
    const { url, child, seen, ended } = await startHttp(WORKBENCH, ['--stateless'], { SHUTDOWN_MS: '50' });
    const reply = post(url, evaluation('bench.wait(600000)'));
    await until(() => seen.stderr.includes('waiting'));
    child.kill('SIGTERM');
    expect((await reply).body).toMatch(/shutting down.*may or may not have happened/);
    expect(await ended).toMatchObject({ status: 0, stderr: expect.stringMatching(/cancelled\nstopped\n$/) });
  });

  it.each(['0.0.0.0', ''])('refuses the host %j with no authentication', async (host) => {
    expect(await run(WORKBENCH, ['http', '--host', host])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('--allow-unauthenticated'),
    });
  });

  it('reports a port that is taken', async () => {
    const { port } = new URL(await mounted());
    expect(await run(WORKBENCH, ['http', '--port', port])).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('address already in use'),
    });
  });
});
