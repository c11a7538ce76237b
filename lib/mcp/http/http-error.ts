import type { ServerResponse } from 'node:http';

/** A request that is turned away before it reaches the protocol. */
export class HttpError extends Error {
  constructor(
    private readonly status: number,
    message: string,
    private readonly headers: Readonly<Record<string, string>> = {},
    private readonly code = -32000,
  ) {
    super(message);
  }

  send(response: ServerResponse): void {
    const body = { jsonrpc: '2.0', id: null, error: { code: this.code, message: this.message } };
    sendJson(response, this.status, body, this.headers);
  }
}

export function sendJson(
  response: ServerResponse,
  status: number,
  body: unknown,
  headers: Readonly<Record<string, string>> = {},
): void {
  response.writeHead(status, { 'Content-Type': 'application/json', 'Cache-Control': 'no-store', ...headers });
  response.end(JSON.stringify(body));
}
