// One HTTP request. Unlike `fetch`, this tells whether any of a failed request can have left.
import http, { type IncomingMessage } from 'node:http';
import type * as Https from 'node:https';
import { pipeline, type Readable, type Transform } from 'node:stream';
import zlib from 'node:zlib';

export const MOST_REDIRECTS = 5;

export interface Request {
  readonly method: string;
  readonly url: URL;
  /** With their names in lower case. */
  readonly headers: Readonly<Record<string, string>>;
  readonly body?: readonly (Buffer | string)[];
}

/** A kept connection that the server closed just as it was used again. */
export class StaleConnection extends Error {}

const DECODERS: Readonly<Record<string, () => Transform>> = {
  gzip: zlib.createUnzip,
  'x-gzip': zlib.createUnzip,
  deflate: zlib.createUnzip,
  br: zlib.createBrotliDecompress,
};

/** Resolves when the reply's head has come. Nothing has reached the server until `onConnected` is called. */
export function exchange(
  { method, url, headers, body }: Request,
  signal: AbortSignal,
  onConnected?: () => void,
): Promise<IncomingMessage> {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    const isSecure = url.protocol === 'https:';
    const length = body?.reduce((sum, piece) => sum + Buffer.byteLength(piece), 0);
    const request = (isSecure ? (require('node:https') as typeof Https) : http).request(url.origin, {
      method,
      path: url.pathname + url.search,
      headers: {
        'user-agent': 'yith',
        'accept-encoding': 'gzip, br',
        ...headers,
        ...(length !== undefined && { 'content-length': length }),
      },
    });
    const stop = (): void => void request.destroy(new Error('it was given up'));
    signal.addEventListener('abort', stop);
    request.once('close', () => {
      signal.removeEventListener('abort', stop);
      reject(new Error('it was closed with no reply'));
    });
    request.once('socket', (socket) => {
      if (request.reusedSocket) onConnected?.();
      else socket.once(isSecure ? 'secureConnect' : 'connect', () => onConnected?.());
    });
    request.on('error', ({ code, message }: NodeJS.ErrnoException) => {
      const Failure = request.reusedSocket && code === 'ECONNRESET' ? StaleConnection : Error;
      reject(new Failure(message.trim() || code));
    });
    request.once('response', (response) => resolve(response.on('error', () => undefined)));
    for (const piece of body ?? []) request.write(piece);
    request.end();
  });
}

/** A reply's body, uncompressed, in the pieces that it arrives in. Leaving the loop drops the connection. */
export async function* piecesOf(response: IncomingMessage): AsyncGenerator<Buffer> {
  const coding = response.headers['content-encoding']?.trim().toLowerCase() ?? '';
  if (!Object.hasOwn(DECODERS, coding)) return yield* response as AsyncIterable<Buffer>;
  let isEmpty = true;
  const decoded: Readable = pipeline(response, (DECODERS[coding] as () => Transform)(), () => undefined);
  response.once('data', () => (isEmpty = false));
  try {
    yield* decoded as AsyncIterable<Buffer>;
  } catch (error) {
    // A reply with no content may still name the coding that its content would have had.
    if (!isEmpty || !response.complete) throw error;
  }
}

/** Stops reading as soon as the body has passed `mostBytes`. */
export async function readBody(
  response: IncomingMessage,
  mostBytes: number,
  tooLarge: () => Error,
): Promise<Buffer> {
  const pieces: Buffer[] = [];
  let size = 0;
  for await (const piece of piecesOf(response)) {
    if ((size += piece.length) > mostBytes) throw tooLarge();
    pieces.push(piece);
  }
  return Buffer.concat(pieces, size);
}

export function statusOf({ statusCode = 0 }: IncomingMessage): string {
  return `HTTP ${statusCode} ${http.STATUS_CODES[statusCode] ?? ''}`.trim();
}

/** Where a reply redirects to, if it does. */
export function redirectOf({ statusCode = 0, headers }: IncomingMessage, from: URL): URL | undefined {
  return [301, 302, 303, 307, 308].includes(statusCode) ? webAddress(headers.location, from) : undefined;
}

/** Absent for anything but an address of HTTP or HTTPS. */
export function webAddress(address: string | undefined, base: URL): URL | undefined {
  const url = address !== undefined && URL.canParse(address, base.href) ? new URL(address, base) : undefined;
  return url && /^https?:$/.test(url.protocol) ? url : undefined;
}
