import { unescape } from 'node:querystring';
import { shouldPause, type Work } from '../../slices/work';

const HIDDEN = '***';

/** Hiding shorter values, such as `1` or `true`, would only garble a message. */
const SHORTEST_SECRET = 5;

/** Some services put a key in the path. */
const SHORTEST_PATH_SECRET = 16;

/** The longest form of one byte, which is JSON's `\u002b`. */
const LONGEST_ESCAPE = 6;
const PIECE_BYTES = 256 * 1024;

/** Takes credentials out of what another server says, even where it has escaped them for a URL or for JSON. */
export class Secrets {
  private readonly values: readonly string[];

  constructor(found: readonly (string | undefined)[]) {
    const values = found
      .map((value) => value?.trim() ?? '')
      .filter(({ length }) => length >= SHORTEST_SECRET);
    this.values = [...new Set(values)].sort((a, b) => b.length - a.length);
  }

  hide(text: string): string {
    return this.values.reduce((shown, secret) => shown.replace(patternFor(secret), HIDDEN), text);
  }

  /** The same for a body of any size. */
  *hideInBytes(bytes: Buffer): Work<Buffer> {
    let shown = bytes;
    for (const secret of this.values) shown = yield* without(Buffer.from(secret).toString('latin1'), shown);
    return shown;
  }
}

function* without(secret: string, bytes: Buffer): Work<Buffer> {
  const pattern = patternFor(secret);
  const pieces: Buffer[] = [];
  let isFound = false;
  for (let at = 0; at < bytes.length;) {
    // A match that starts within the piece may end beyond it.
    const text = bytes.toString('latin1', at, at + PIECE_BYTES + LONGEST_ESCAPE * secret.length);
    let [kept, copied] = ['', 0];
    for (const { 0: match, index } of text.matchAll(pattern)) {
      if (index >= PIECE_BYTES) break;
      kept += text.slice(copied, index) + HIDDEN;
      copied = index + match.length;
      isFound = true;
    }
    const end = at + Math.max(copied, PIECE_BYTES);
    pieces.push(Buffer.from(kept, 'latin1'), bytes.subarray(at + copied, end));
    at = end;
    if (shouldPause(text.length / 100)) yield;
  }
  return isFound ? Buffer.concat(pieces) : bytes;
}

function patternFor(secret: string): RegExp {
  const source = secret.replace(/[^A-Za-z0-9\u0100-\uffff]/g, (character) => {
    const hex = character.charCodeAt(0).toString(16).padStart(2, '0');
    const literal = character === ' ' ? '[ +]' : `\\\\?\\x${hex}`;
    return `(?:(?:%|\\\\u00)(?:${hex}|${hex.toUpperCase()})|${literal})`;
  });
  return new RegExp(source, 'g');
}

export function isSecretName(name: string): boolean {
  return /token|key|secret|passw|auth(?!or($|[^i]))|credential|cookie|session|signature/i.test(name);
}

/** A header's value, and the parts of it that a server might repeat alone. */
export function secretsOfHeader(value: string): string[] {
  const last = value.trim().split(' ').at(-1) ?? '';
  const login = /^\s*basic /i.test(value) ? Buffer.from(last, 'base64').toString() : '';
  const colon = login.indexOf(':');
  const cookies = Array.from(value.matchAll(/=([^;=\s][^;\s]*)/g), ([, cookie = '']) => cookie);
  // Some services take a key as the user, with no password.
  return [value, last, login.slice(colon + 1) || login.slice(0, colon), ...cookies];
}

export function secretsOfUrl(url: URL): string[] {
  const inPath = url.pathname.split('/').filter((segment) => segment.length >= SHORTEST_PATH_SECRET);
  const inQuery = url.search.split('&').map((pair) => pair.slice(pair.indexOf('=') + 1));
  const written = [url.password || url.username, ...inQuery, ...inPath];
  return [...written, ...written.map((text) => unescape(text)), basicCredentials(url) ?? ''];
}

/** A URL's user and password as HTTP's Basic scheme writes them. */
export function basicCredentials({ username, password }: URL): string | undefined {
  return username || password
    ? Buffer.from(unescape(`${username}:${password}`)).toString('base64')
    : undefined;
}

/** A URL as a message may show it. */
export function withoutCredentials({ protocol, host, pathname }: URL): string {
  return `${protocol}//${host}${pathname}`;
}
