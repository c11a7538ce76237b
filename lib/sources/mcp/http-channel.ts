import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { ErrorCode, type JSONRPCMessage, type RequestId } from '@modelcontextprotocol/sdk/types.js';
import { Readable } from 'node:stream';
import { type Channel, NotDelivered } from './channel';
import { quoteLongIntegers } from './exact-json';
import { LineSplitter } from './line-splitter';
import type { McpUrlOptions } from './options';
import { basicCredentials } from './secrets';

const GOODBYE_MS = 1000;
const BODY_CHARS = 8000;

/** Failures that come before any byte of a request has left. */
const UNCONNECTED = /^(ECONNREFUSED|ENOTFOUND|EAI_AGAIN|UND_ERR_CONNECT_TIMEOUT)$/;

/** A request that awaits its reply. */
interface Awaited {
  readonly id: RequestId;
  readonly isCall: boolean;
  readonly stopper: AbortController;
  /** Set when the server has offered to resume the reply's stream from there. */
  lastEventId?: string;
}

/** A session over Streamable HTTP. The SDK alone would wait for ever on a reply whose stream has broken. */
export class HttpChannel implements Channel {
  readonly transport: StreamableHTTPClientTransport;
  private readonly awaited = new Map<unknown, Awaited>();
  private closing: Promise<void> | undefined;

  constructor({ url: given, headers: named }: McpUrlOptions) {
    const url = new URL(given);
    const headers = new Headers(named);
    const credentials = basicCredentials(url);
    if (credentials !== undefined && !headers.has('Authorization'))
      headers.set('Authorization', `Basic ${credentials}`);
    url.username = url.password = '';
    this.transport = new StreamableHTTPClientTransport(url, {
      requestInit: { headers: Object.fromEntries(headers) },
      fetch: (target, init = {}) =>
        init.method === 'GET' ? this.resume(target, init) : this.send(target, init),
    });
    this.transport.onmessage = (message) => {
      if (!('method' in message)) this.awaited.delete(message.id);
    };
  }

  close(): Promise<void> {
    return (this.closing ??= this.endSession());
  }

  private async endSession(): Promise<void> {
    const timer = setTimeout(() => void this.transport.close(), GOODBYE_MS);
    await this.transport.terminateSession().catch(() => undefined);
    clearTimeout(timer);
    await this.transport.close();
    for (const id of this.awaited.keys()) this.forget(id);
  }

  private async send(target: string | URL, init: RequestInit): Promise<Response> {
    const message = JSON.parse(typeof init.body === 'string' ? init.body : '{}') as JSONRPCMessage;
    if (!('method' in message)) return fetch(target, init);
    if (message.method === 'notifications/cancelled') this.forget(message.params?.requestId);
    if (!('id' in message)) return fetch(target, init);

    const request = {
      id: message.id,
      isCall: message.method === 'tools/call',
      stopper: new AbortController(),
    };
    this.awaited.set(request.id, request);
    try {
      const response = await fetch(target, { ...init, signal: request.stopper.signal }).catch(explainFailure);
      if (response.status >= 400) throw await this.refusalIn(response);
      return this.watched(response, request);
    } catch (error) {
      this.awaited.delete(request.id);
      throw error;
    }
  }

  /** Declines the stream for unprompted messages: none is of use here, and it would keep the process alive. */
  private async resume(target: string | URL, init: RequestInit): Promise<Response> {
    const from = new Headers(init.headers).get('Last-Event-ID');
    const request = [...this.awaited.values()].find(({ lastEventId }) => lastEventId === from);
    if (request !== undefined) {
      const response = await fetch(target, { ...init, signal: request.stopper.signal }).catch(
        () => undefined,
      );
      if (response !== undefined && response.status < 400) return this.watched(response, request);
      await response?.body?.cancel();
      this.transport.onmessage?.(brokenOff(request.id));
    }
    return new Response(null, { status: 405 });
  }

  private forget(id: unknown): void {
    this.awaited.get(id)?.stopper.abort();
    this.awaited.delete(id);
  }

  private async refusalIn(response: Response): Promise<Error> {
    const { status, statusText } = response;
    const body = (await response.text().catch(() => '')).slice(0, BODY_CHARS);
    const message = `it answered HTTP ${`${status} ${statusText}`.trim()}${body && `: ${body}`}`;
    if (status >= 500 || status === 408) return new Error(message);
    // The protocol says 404 for a session that is gone, and many servers say 400.
    return new NotDelivered(
      message,
      this.transport.sessionId !== undefined && (status === 404 || status === 400),
    );
  }

  private watched(response: Response, request: Awaited): Response {
    if (response.status !== 200 || response.body === null) return response;
    const isStream = /event-stream/i.test(response.headers.get('Content-Type') ?? '');
    const body = Readable.toWeb(
      Readable.from(relay(response.body, request, isStream), { objectMode: false }),
    );
    return new Response(body as ReadableStream, response);
  }
}

/** Passes a reply on with its integers kept exact, and ends a stream that cannot be resumed with an error. */
async function* relay(body: ReadableStream, request: Awaited, isStream: boolean): AsyncGenerator<string> {
  const exact = (line: string): string =>
    request.isCall && !line.startsWith('id:') ? quoteLongIntegers(line) : line;
  const lines = new LineSplitter();
  let eventId: string | undefined;
  let isResumable = false;
  try {
    for await (const text of body.pipeThrough(new TextDecoderStream())) {
      for (const line of lines.push(text)) {
        if (line.startsWith('id:')) eventId = line.slice('id:'.length).trim();
        // An id counts once its event is complete.
        if (line.trim() === '' && eventId) [request.lastEventId, isResumable] = [eventId, true];
        yield `${exact(line)}\n`;
      }
    }
  } catch (error) {
    if (!isStream) throw error;
  }
  if (!isStream) yield exact(lines.rest);
  // After a reply, this second one is ignored.
  else if (!isResumable) yield `\ndata: ${JSON.stringify(brokenOff(request.id))}\n\n`;
}

function brokenOff(id: RequestId): JSONRPCMessage {
  return {
    jsonrpc: '2.0',
    id,
    error: { code: ErrorCode.ConnectionClosed, message: 'the connection was lost' },
  };
}

/** `fetch` says only "fetch failed", and keeps the reason in `cause`. */
function explainFailure(error: Error): never {
  const { code = '', message } = (error.cause ?? error) as NodeJS.ErrnoException;
  throw UNCONNECTED.test(code) ? new NotDelivered(message || code, true) : new Error(message || code);
}
