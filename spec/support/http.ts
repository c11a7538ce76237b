import { ElicitRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { once } from 'node:events';
import { createServer, type IncomingMessage, request, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { start, until } from './processes';

export const INITIALIZE = {
  method: 'initialize',
  params: { protocolVersion: '2025-11-25', capabilities: {}, clientInfo: { name: 'spec', version: '1' } },
};

export const evaluation = (code: string) => ({
  method: 'tools/call',
  params: { name: 'evaluate', arguments: { code } },
});

export async function listen(handler: RequestListener) {
  const server = createServer(handler).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const close = () => (server.close(), server.closeAllConnections());
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/mcp`, close };
}

/** Runs the `http` command of a server on a free port. */
export async function startHttp(file: string, args: string[] = [], env = {}) {
  const started = start(file, ['http', '--port', '0', ...args], { env });
  const [url] = await until(() => /http:\S+\/mcp/.exec(started.seen.stderr));
  return { ...started, url };
}

export async function connectHttp(
  url: string,
  token?: string,
  client = new Client({ name: 'spec', version: '1.0.0' }),
) {
  const headers: Record<string, string> = token ? { Authorization: `Bearer ${token}` } : {};
  await client.connect(new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers } }));
  return client;
}

/** One raw request: unlike fetch, it can set Host and Origin. */
export async function post(url: string, message: object | string, headers = {}, options = {}) {
  const sent = request(url, {
    method: 'POST',
    agent: false,
    headers: {
      'Content-Type': 'application/json',
      Accept: 'application/json, text/event-stream',
      ...headers,
    },
    ...options,
  });
  sent.end(typeof message === 'string' ? message : JSON.stringify({ jsonrpc: '2.0', id: 1, ...message }));
  const [response] = (await once(sent, 'response')) as [IncomingMessage];
  sent.on('error', () => {});
  return { status: response.statusCode, headers: response.headers, body: await text(response) };
}

/** A client whose user gives these answers in turn, and then accepts. */
export async function connectAsking(url: string, token: string, answers: string[] = []) {
  const questions: string[] = [];
  const client = await connectHttp(
    url,
    token,
    new Client({ name: 'spec', version: '1.0.0' }, { capabilities: { elicitation: {} } }),
  );
  client.setRequestHandler(ElicitRequestSchema, ({ params }) => {
    questions.push(params.message);
    return { action: answers.shift() ?? 'accept', content: {} } as never;
  });
  return { client, questions };
}
