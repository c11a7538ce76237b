import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import type { IncomingMessage, ServerResponse } from 'node:http';
import type { Asker } from '../../evaluation/approvals';
import type { Runtime } from '../../server/runtime';
import type { Auth } from '../../service/call-context';
import { messageBytes, protocolServer } from '../protocol-server';

/** A protocol server on its own transport: a session's, or one stateless request's. */
export class HttpConnection {
  private readonly transport: StreamableHTTPServerTransport;
  private readonly connected: Promise<void>;

  constructor(runtime: Runtime, auth: Auth | undefined, ask: Asker | undefined, sessionId?: string) {
    this.transport = new StreamableHTTPServerTransport({
      sessionIdGenerator: sessionId === undefined ? undefined : () => sessionId,
      maxRequestBodySize: messageBytes(runtime),
    });
    // The SDK answers a cancelled request with nothing, and would leave its stream open for ever.
    this.transport.onmessage = (message) => {
      if ('method' in message && message.method === 'notifications/cancelled') {
        this.transport.closeSSEStream(message.params?.requestId as string);
      }
    };
    const server = protocolServer(runtime, {
      auth,
      ask,
      authOf: (extra) => extra.authInfo?.extra as Auth | undefined,
    });
    this.connected = server.connect(this.transport);
  }

  get initialized(): boolean {
    return this.transport.sessionId !== undefined;
  }

  /** `auth` is this request's own, since a session outlives tokens and their scopes. */
  async handle(request: IncomingMessage, response: ServerResponse, auth: Auth | undefined): Promise<void> {
    await this.connected;
    // The SDK takes the caller from `request.auth` at once; the app that mounts us may own that field.
    const shared = request as IncomingMessage & { auth?: never; body?: unknown };
    const own = { auth: shared.auth };
    Object.assign(shared, { auth: auth && { token: '', clientId: auth.subject, scopes: [], extra: auth } });
    const handled = this.transport.handleRequest(
      shared,
      response,
      request.readableEnded ? shared.body : undefined,
    );
    Object.assign(shared, own);
    await handled;
  }

  /** Cancels the requests that are still running. */
  close(): void {
    void this.transport.close();
  }
}
