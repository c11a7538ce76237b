import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import type { JSONRPCMessage } from '@modelcontextprotocol/sdk/types.js';
import { randomUUID } from 'node:crypto';
import { Readable } from 'node:stream';
import { joinPieces } from '../../../slices/json-text';
import { type Channel, NotDelivered, type RoomFor } from './channel';
import { replyUnderError } from './http-refusal';
import { type Awaited, brokenOff, relayEvents, relayJson } from './http-reply';
import { encode } from './messages';
import { ReplyPace } from './reply-pace';
import type { McpUrlOptions } from '../options';
import { basicCredentials } from '../../remote/secrets';

const GOODBYE_MS = 1000;

/** Failures that come before any byte of a request has left. */
const UNCONNECTED = /^(ECONNREFUSED|ENOTFOUND|EAI_AGAIN|UND_ERR_CONNECT_TIMEOUT)$/;

/** A session over Streamable HTTP. The SDK alone would wait for ever on a reply whose stream has broken. */
export class HttpChannel implements Channel {
  readonly transport: Transport;
  roomFor?: RoomFor;
  private readonly sdk: StreamableHTTPClientTransport;
  /** The messages that are being posted, and the large ones that have been read, by their ids. */
  private readonly leaving = new Map<unknown, JSONRPCMessage>();
  private readonly arriving = new Map<unknown, JSONRPCMessage[]>();
  private readonly awaited = new Map<unknown, Awaited>();
  private readonly pace = new ReplyPace();
  private closing: Promise<void> | undefined;

  constructor({ url: given, headers: named }: McpUrlOptions) {
    const url = new URL(given);
    const headers = new Headers(named);
    const credentials = basicCredentials(url);
    if (credentials !== undefined && !headers.has('Authorization'))
      headers.set('Authorization', `Basic ${credentials}`);
    url.username = url.password = '';
    this.sdk = new StreamableHTTPClientTransport(url, {
      requestInit: { headers: Object.fromEntries(headers) },
      fetch: (target, init = {}) =>
        init.method === 'GET' ? this.resume(target, init) : this.send(target, init),
    });
    const { sdk } = this;
    this.transport = {
      start: () => sdk.start(),
      close: () => sdk.close(),
      setProtocolVersion: (version) => sdk.setProtocolVersion(version),
      send: (message, options) => {
        if (!('method' in message && 'id' in message)) return sdk.send(message, options);
        this.leaving.set(message.id, message);
        return sdk.send(message, options).finally(() => this.leaving.delete(message.id));
      },
    };
    sdk.onclose = () => this.transport.onclose?.();
    sdk.onmessage = (message) => this.receive(message);
  }

  close(): Promise<void> {
    return (this.closing ??= this.endSession());
  }

  private async endSession(): Promise<void> {
    const timer = setTimeout(() => void this.transport.close(), GOODBYE_MS);
    await this.sdk.terminateSession().catch(() => undefined);
    clearTimeout(timer);
    await this.transport.close();
    for (const id of this.awaited.keys()) this.forget(id);
  }

  private receive(given: JSONRPCMessage): void {
    const id = 'id' in given ? given.id : undefined;
    const messages = this.arriving.get(id) ?? [given];
    this.arriving.delete(id);
    for (const message of messages) {
      if (!('method' in message)) this.awaited.delete(message.id);
      this.transport.onmessage?.(message);
    }
  }

  private readonly standIn = (messages: JSONRPCMessage[]): string => {
    const id = randomUUID();
    this.arriving.set(id, messages);
    // After a result, the SDK does not try to resume the stream.
    const rest = messages.some((message) => 'result' in message) ? { result: {} } : { method: 'ping' };
    return JSON.stringify({ jsonrpc: '2.0', id, ...rest });
  };

  private async send(target: string | URL, init: RequestInit): Promise<Response> {
    const message = JSON.parse(typeof init.body === 'string' ? init.body : '{}') as JSONRPCMessage;
    if (!('method' in message)) return fetch(target, init);
    if (message.method === 'notifications/cancelled') this.forget(message.params?.requestId);
    if (!('id' in message)) return fetch(target, init);

    const request = {
      id: message.id,
      isCall: message.method === 'tools/call',
      stopper: new AbortController(),
      roomFor: this.roomFor,
    };
    this.awaited.set(request.id, request);
    try {
      const body = joinPieces(encode(this.leaving.get(message.id) ?? message));
      const response = await fetch(target, {
        ...init,
        body: new Blob([body]),
        signal: request.stopper.signal,
      }).catch(explainFailure);
      if (response.status < 400) return this.watched(response, request);
      // Events under an HTTP error can hold the reply as well.
      if (request.isCall && response.status < 500 && response.body !== null && isEventStream(response))
        return this.watched(new Response(response.body, { headers: response.headers }), request);
      const chunks = response.body && this.pace.read(response.body, (paced) => paced);
      const reply = await replyUnderError(response, chunks, request, this.sdk.sessionId !== undefined);
      return new Response(this.standIn([reply]), { headers: { 'Content-Type': 'application/json' } });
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
      this.receive(brokenOff(request.id));
    }
    return new Response(null, { status: 405 });
  }

  private forget(id: unknown): void {
    this.awaited.get(id)?.stopper.abort();
    this.awaited.delete(id);
  }

  private watched(response: Response, request: Awaited): Response {
    if (!response.ok || response.status === 202 || response.body === null) return response;
    const relay = isEventStream(response) ? relayEvents : relayJson;
    const relayed = this.pace.read(response.body, (chunks) => relay(chunks, request, this.standIn));
    const body = Readable.toWeb(Readable.from(relayed, { objectMode: false }));
    return new Response(body as ReadableStream, response);
  }
}

function isEventStream({ headers }: Response): boolean {
  return /event-stream/i.test(headers.get('Content-Type') ?? '');
}

/** `fetch` says only "fetch failed", and keeps the reason in `cause`. */
function explainFailure(error: Error): never {
  const { code = '', message } = (error.cause ?? error) as NodeJS.ErrnoException;
  throw UNCONNECTED.test(code) ? new NotDelivered(message || code, true) : new Error(message || code);
}
