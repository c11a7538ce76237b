import { isUtf8 } from 'node:buffer';
import type { IncomingMessage } from 'node:http';
import { StringDecoder } from 'node:string_decoder';
import { PIECE_CHARS } from '../../../slices/json-text';
import { parseJson } from '../../../slices/parse-json';
import { shouldPause, type Work } from '../../../slices/work';
import { shorten } from '../../../text/cut-text';
import { parseWhole } from '../../remote/exact-json';
import type { Secrets } from '../../remote/secrets';
import { essenceOf, isJsonType } from '../description/media-types';
import type { Route } from '../request/route';
import { piecesOf } from './exchange';

const ERROR_BYTES = 64 * 1024;
const ERROR_CHARS = 2000;
const BYTE_ORDER_MARK = Buffer.from('\uFEFF');

/** The types under which servers send JSON by mistake. */
const VAGUE_TYPES = ['', 'text/plain', 'text/html', 'text/javascript', 'application/javascript'];

/** What a script gets for a body: JSON as tables, text as UTF-8, anything else as its bytes, and nothing as nil. */
export function* valueOf(
  body: Buffer,
  type: string,
  promises: Route['promises'],
  credentials: Secrets,
): Work<unknown> {
  if (body.length === 0) return undefined;
  const bytes = yield* credentials.hideInBytes(promises === 'file' ? body : yield* inUtf8(body, type));
  const isJson = isJsonType(type) || (promises === 'json' && VAGUE_TYPES.includes(essenceOf(type)));
  if (isJson && promises !== 'file') {
    const json = bytes.subarray(bytes.subarray(0, 3).equals(BYTE_ORDER_MARK) ? 3 : 0);
    try {
      return yield* parseJson(json, parseWhole);
    } catch (error) {
      // What only claims to be JSON is still what the API said.
      if ((error as Error).name !== 'SyntaxError') throw error;
    }
  }
  // Unlike a TextDecoder, this one keeps ASCII at one byte for each character.
  const utf8 = new StringDecoder();
  return isUtf8(bytes) ? yield* decode(bytes, (piece) => utf8.write(piece)) : bytes;
}

function* inUtf8(body: Buffer, type: string): Work<Buffer> {
  const decoder = decoderFor(type);
  if (decoder.encoding === 'utf-8') return body;
  return Buffer.from(
    (yield* decode(body, (piece) => decoder.decode(piece, { stream: true }))) + decoder.decode(),
  );
}

function decoderFor(type: string): InstanceType<typeof TextDecoder> {
  try {
    return new TextDecoder(
      /^text\/|json|xml/i.test(type) ? /charset="?([\w-]+)/i.exec(type)?.[1] : undefined,
    );
  } catch {
    return new TextDecoder();
  }
}

function* decode(bytes: Buffer, textOf: (piece: Buffer) => string): Work<string> {
  let text = '';
  for (let at = 0; at < bytes.length; at += PIECE_CHARS) {
    text += textOf(bytes.subarray(at, at + PIECE_CHARS));
    if (shouldPause(PIECE_CHARS / 100)) yield;
  }
  return text;
}

/** The API's own words in a reply that reports a failure, on one line. */
export async function wordsOf(response: IncomingMessage, secrets: Secrets): Promise<string> {
  let bytes = Buffer.alloc(0);
  try {
    for await (const piece of piecesOf(response)) {
      if ((bytes = Buffer.concat([bytes, piece])).length >= ERROR_BYTES) break;
    }
  } catch {
    // The status is the news, even when the rest breaks off.
  }
  const type = response.headers['content-type'] ?? '';
  const text = secrets.hide(decoderFor(type).decode(bytes));
  const isPage = essenceOf(type) === 'text/html' && /^\s*</.test(text);
  const words = isPage ? text.replace(/<(script|style)\b[^]*?(<\/\1>|$)|<[^<>]*>/gi, ' ') : text;
  return shorten(words.replace(/[\s\p{Cc}]+/gu, ' ').trim(), ERROR_CHARS);
}
