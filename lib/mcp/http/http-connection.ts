import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import type { JSONRPCMessage, MessageExtraInfo, RequestId } from '@modelcontextprotocol/sdk/types.js';
import { setMaxListeners } from 'node:events';
import type { IncomingMessage, ServerResponse } from 'node:http';
import type { Asker } from '../../evaluation/approvals';
import type { Runtime } from '../../server/runtime';
import type { Auth } from '../../service/call-context';
import { messageBytes } from '../message-size';
import { protocolServer } from '../protocol-server';
import { cancelledId, withCancellableIds } from '../request-ids';
import { type Cancellations, type Sender, senderOf } from './cancellations';
import { bodyOf } from './request-body';

/** One HTTP request, whose caller is known. */
export interface Exchange {
  readonly request: IncomingMessage;
  readonly response: ServerResponse;
  /** This request's own, since a session outlives tokens and their scopes. */
  readonly auth: Auth | undefined;
  readonly arrivedAt: number;
}

/** What travels through the SDK with each message of a POST. */
interface Post {
  readonly request: IncomingMessage;
  readonly auth: Auth | undefined;
  readonly sender: Sender;
  readonly dropped: AbortSignal;
  /** One of its requests that will get no reply. */
  withdrawn?: RequestId;
}

type Deliver = (message: JSONRPCMessage, extra?: MessageExtraInfo) => void;

const postOf = (extra: Pick<MessageExtraInfo, 'authInfo'> | undefined): Post =>
  extra?.authInfo?.extra?.post as Post;

/** A protocol server on its own transport: a session's, or one stateless request's. */
export class HttpConnection {
  private readonly transport: StreamableHTTPServerTransport;
  private readonly connected: Promise<void>;
  /** The requests that have no reply yet. `end` takes one off the list of those that can be cancelled. */
  private readonly unanswered = new Map<RequestId | undefined, { post: Post; end(): void }>();

  constructor(
    private readonly runtime: Runtime,
    private readonly cancellations: Cancellations,
    auth: Auth | undefined,
    ask: Asker | undefined,
    private readonly sessionId?: string,
  ) {
    this.transport = new StreamableHTTPServerTransport({
      sessionIdGenerator: sessionId === undefined ? undefined : () => sessionId,
    });
    const server = protocolServer(runtime, {
      auth,
      ask,
      http: { sessionId },
      authOf: (extra) => postOf(extra).auth,
      requestOf: (extra) => postOf(extra).request,
      goneOf: (extra) => postOf(extra).dropped,
      revisionOf: (extra) => extra.requestInfo?.headers['mcp-protocol-version'],
      signalOf: ({ signal, authInfo }) => {
        const stopped = authInfo?.extra?.stopped as AbortSignal | undefined;
        return stopped ? AbortSignal.any([signal, stopped]) : signal;
      },
    });
    this.connected = server.connect(withCancellableIds(this.transport));
    const deliver = this.transport.onmessage as Deliver;
    this.transport.onmessage = (message, extra) => this.receive(message, extra, deliver);
    const send = this.transport.send.bind(this.transport);
    this.transport.send = (message, options) => {
      if (!('method' in message)) this.forget(message.id);
      return send(message, options);
    };
  }

  get initialized(): boolean {
    return this.transport.sessionId !== undefined;
  }

  async handle({ request, response, auth, arrivedAt }: Exchange): Promise<void> {
    const body = await bodyOf(request, messageBytes(this.runtime));
    await this.connected;
    const dropped = new AbortController();
    setMaxListeners(0, dropped.signal);
    if (response.closed) dropped.abort();
    response.once('close', () => response.writableEnded || dropped.abort());
    const sender = senderOf(request, auth, arrivedAt, this.sessionId);
    const post: Post = { request, auth, sender, dropped: dropped.signal };
    // The SDK takes the caller from `request.auth` at once; the app that mounts us may own that field.
    const shared = request as IncomingMessage & { auth?: never };
    const own = { auth: shared.auth };
    Object.assign(shared, { auth: { token: '', clientId: auth?.subject, scopes: [], extra: { post } } });
    const handled = this.transport.handleRequest(shared, response, body);
    Object.assign(shared, own);
    await handled;
  }

  /** Cancels the requests that are still running. */
  close(): void {
    void this.transport.close();
    for (const id of this.unanswered.keys()) this.forget(id);
  }

  private receive(message: JSONRPCMessage, extra: MessageExtraInfo | undefined, deliver: Deliver): void {
    const post = postOf(extra);
    const cancelled = cancelledId(message);
    if (cancelled !== undefined) return this.cancellations.cancel(post.sender, cancelled);
    if (!('method' in message && 'id' in message)) return deliver(message, extra);

    const { id, method } = message;
    const { isSession } = post.sender;
    const stopper = new AbortController();
    // Without a session the cancellation may be another client's, so the request ends with a reply that says so.
    const stop = (): void => stopper.abort();
    const withdraw = (): void => {
      deliver({ jsonrpc: '2.0', method: 'notifications/cancelled', params: { requestId: id } });
      post.withdrawn = id;
      this.forget(id);
    };
    this.forget(id);
    const release = this.cancellations.admit(post.sender, id, isSession ? withdraw : stop);
    const end = (): void => release?.(isSession || (method === 'tools/call' && !stopper.signal.aborted));
    this.unanswered.set(id, { post, end });
    if (isSession) return release ? deliver(message, extra) : withdraw();
    if (!release) stop();
    const authInfo = extra?.authInfo && { ...extra.authInfo, extra: { post, stopped: stopper.signal } };
    deliver(message, { ...extra, authInfo });
  }

  private forget(id: RequestId | undefined): void {
    const request = this.unanswered.get(id);
    if (request === undefined) return;
    this.unanswered.delete(id);
    request.end();
    // The wait lets the stream carry its last messages, such as the end of a question.
    const { withdrawn } = request.post;
    if (withdrawn !== undefined) setImmediate(() => this.closeStream(request.post, withdrawn));
  }

  /** The SDK answers a cancelled request with nothing, and would leave the stream of its POST open for ever. */
  private closeStream(post: Post, withdrawn: RequestId): void {
    const isInUse = [...this.unanswered].some(([id, other]) => other.post === post || id === withdrawn);
    if (!isInUse) this.transport.closeSSEStream(withdrawn);
  }
}
