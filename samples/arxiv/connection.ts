import http, { type IncomingHttpHeaders, type IncomingMessage } from 'node:http';
import https from 'node:https';
import { LuaError } from 'yith';
import type { Pace } from './pace';

export interface Reply {
  readonly status: number;
  readonly headers: IncomingHttpHeaders;
  /** Absent if it is larger than the connection takes. */
  readonly body?: Buffer;
}

const HEADERS = { 'user-agent': 'yith-arxiv-sample/1.0' };
const BUSY = [429, 503];
const REDIRECTS = [301, 302, 303, 307, 308];
const MOST_TRIES = 3;
const MOST_REDIRECTS = 3;

/** The one way to arXiv. Retries and redirects are requests too, so each waits its turn. */
export class Connection {
  constructor(
    private readonly pace: Pace,
    readonly maxBytes: number,
  ) {}

  async get(url: string, signal: AbortSignal, redirects: number = 0): Promise<Reply> {
    const reply = await this.getWhenFree(url, signal);
    const { location } = reply.headers;
    if (!REDIRECTS.includes(reply.status) || !location || redirects === MOST_REDIRECTS) return reply;
    return this.get(new URL(location, url).href, signal, redirects + 1);
  }

  private async getWhenFree(url: string, signal: AbortSignal): Promise<Reply> {
    for (let tries = 1; ; tries++) {
      const reply = await this.pace.run(() => this.send(url, tries, signal), signal);
      if (!BUSY.includes(reply.status)) return reply;
      if (tries === MOST_TRIES) {
        throw new LuaError(`arXiv is busy (HTTP ${reply.status}, ${tries} times). Try again in a minute.`);
      }
    }
  }

  private async send(url: string, tries: number, signal: AbortSignal): Promise<Reply> {
    try {
      const response = await open(url, signal);
      const { statusCode: status = 0, headers } = response;
      if (BUSY.includes(status)) this.pace.holdFor(retryAfterMs(headers) ?? this.pace.intervalMs * 2 * tries);
      return { status, headers, body: await this.read(response) };
    } catch (error) {
      signal.throwIfAborted();
      const { message, code } = error as NodeJS.ErrnoException;
      throw new LuaError(`the connection to arXiv failed (${message || code}). Try again.`);
    }
  }

  private async read(response: IncomingMessage): Promise<Buffer | undefined> {
    if (Number(response.headers['content-length']) > this.maxBytes) {
      response.destroy();
      return undefined;
    }
    const chunks: Buffer[] = [];
    let size = 0;
    for await (const chunk of response as AsyncIterable<Buffer>) {
      size += chunk.length;
      if (size > this.maxBytes) return undefined;
      chunks.push(chunk);
    }
    return Buffer.concat(chunks);
  }
}

/**
 * arXiv allows one connection, and an idle one to its other host would be a second, so each request closes
 * its own. That rules out `fetch`, which then takes a reply that was cut off for a whole one.
 */
function open(url: string, signal: AbortSignal): Promise<IncomingMessage> {
  const protocol = url.startsWith('https:') ? https : http;
  return new Promise((resolve, reject) => {
    protocol.get(url, { agent: false, headers: HEADERS, signal }, resolve).on('error', reject);
  });
}

/** Retry-After is a number of seconds or a date. */
function retryAfterMs(headers: IncomingHttpHeaders): number | undefined {
  const value = headers['retry-after'] ?? '';
  const ms = /^\d+$/.test(value) ? Number(value) * 1000 : Date.parse(value) - Date.now();
  return Number.isFinite(ms) ? ms : undefined;
}
