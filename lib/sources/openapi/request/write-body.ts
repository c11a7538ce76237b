import { randomBytes } from 'node:crypto';
import { LuaError } from '../../../service/lua-error';
import { entriesOf, type Table } from '../../../slices/containers';
import { JsonText, PIECE_CHARS } from '../../../slices/json-text';
import { shouldPause, stepsFor, type Work } from '../../../slices/work';
import { head } from '../../../text/cut-text';
import { isJsonType, isMediaType } from '../description/media-types';
import type { Body, FieldEncoding } from './route';
import { type Escape, pairsOf, percentEncode } from './styles';
import { isBytes, isTable, scalarText, writeJson } from './values';

const OCTETS = 'application/octet-stream';
const NAME_CHARS = 4096;

const UNDECLARED: FieldEncoding = {
  style: 'deepObject',
  explode: true,
  delimiter: ',',
  isStyled: true,
  isFile: false,
};

export interface WrittenBody {
  readonly type: string;
  readonly pieces: readonly (Buffer | string)[];
}

/** `chosenType` is the media type that a script chose. */
export function* writeBody(body: Body, value: unknown, chosenType: unknown): Work<WrittenBody> {
  const { format, mediaType } = body;
  if (format === 'multipart') return yield* writeMultipart(body, value as Table);
  const text = new JsonText();
  if (format === 'json') yield* writeJson(value, text);
  else if (format === 'form') yield* writeForm(body, value as Table, text);
  else yield* addContent(value, text);
  const type = chosenType === undefined ? mediaType : checkedType(chosenType);
  return { type: type.includes('*') ? OCTETS : type, pieces: text.pieces };
}

function checkedType(type: unknown): string {
  if (typeof type === 'string' && type.length <= NAME_CHARS && isMediaType(type)) return type;
  throw new LuaError('content_type must be a media type such as "image/png".');
}

function checkedName(name: string): string {
  if (name.length <= NAME_CHARS) return name;
  throw new LuaError(`the name of a field or a file can have at most ${NAME_CHARS} characters.`);
}

function* addContent(value: unknown, text: JsonText, escape?: Escape): Work<void> {
  if (isBytes(value)) return text.addBytes(value);
  const whole = scalarText(value);
  for (let at = 0; at < whole.length;) {
    const piece = head(whole.slice(at), PIECE_CHARS);
    text.add(escape ? escape(piece) : piece);
    at += piece.length;
    if (shouldPause(stepsFor(piece))) yield;
  }
}

/** Without a style, OpenAPI writes a table as JSON, and a list as the same field again and again. */
function isWrittenAsJson({ isStyled, contentType }: FieldEncoding, value: unknown): boolean {
  if (isStyled) return false;
  if (contentType !== undefined && isJsonType(contentType)) return typeof value !== 'string';
  return (
    isTable(value) || (Array.isArray(value) && value.some((item) => isTable(item) || Array.isArray(item)))
  );
}

function* writeForm({ encodings }: Body, fields: Table, text: JsonText): Work<void> {
  let separator = '';
  for (const [field, value] of entriesOf(fields)) {
    const encoding = encodings.get(field) ?? UNDECLARED;
    if (isWrittenAsJson(encoding, value)) {
      const json = new JsonText();
      yield* writeJson(value, json);
      text.add(`${separator}${percentEncode(field)}=`);
      for (const piece of json.pieces) yield* addContent(piece.toString(), text, percentEncode);
      separator = '&';
      continue;
    }
    for (const [name, texts] of pairsOf(field, value, encoding, percentEncode)) {
      text.add(`${separator}${percentEncode(checkedName(name))}=`);
      yield* addJoined(texts, encoding.delimiter, text, percentEncode);
      separator = '&';
    }
  }
}

function* addJoined(texts: Iterable<string>, delimiter: string, text: JsonText, escape?: Escape): Work<void> {
  let separator = '';
  for (const item of texts) {
    text.add(separator);
    yield* addContent(item, text, escape);
    separator = escape && delimiter !== ',' ? escape(delimiter) : delimiter;
    if (shouldPause()) yield;
  }
}

/** As browsers do, and also the backslash, by which some parsers would let a name go on past its quote. */
const quoted = (name: string): string => `"${checkedName(name).replace(/["\\\p{Cc}]/gu, percentEncode)}"`;

function* writeMultipart({ encodings }: Body, fields: Table): Work<WrittenBody> {
  // A script cannot guess the boundary, so no content can end its part early.
  const boundary = randomBytes(18).toString('hex');
  const text = new JsonText();
  function* part(name: string, content: Work<void>, type?: string, filename?: string): Work<void> {
    const file = filename === undefined ? '' : `; filename=${quoted(filename)}`;
    text.add(`--${boundary}\r\nContent-Disposition: form-data; name=${quoted(name)}${file}\r\n`);
    text.add(type === undefined ? '\r\n' : `Content-Type: ${type}\r\n\r\n`);
    yield* content;
    text.add('\r\n');
    if (shouldPause()) yield;
  }
  for (const [field, value] of entriesOf(fields)) {
    const encoding = encodings.get(field) ?? { ...UNDECLARED, style: 'form', isStyled: false };
    const { isFile, contentType, delimiter } = encoding;
    if (isFile) {
      for (const file of Array.isArray(value) ? value : [value]) {
        const {
          content,
          filename = field,
          content_type: type,
        } = isTable(file) ? file : ({ content: file } as Table);
        const stated = checkedType(type ?? contentType ?? OCTETS);
        yield* part(field, addContent(content, text), stated, scalarText(filename));
      }
    } else if (isWrittenAsJson(encoding, value)) {
      for (const item of Array.isArray(value) && contentType === undefined ? value : [value])
        yield* part(field, writeJson(item, text), contentType ?? 'application/json');
    } else {
      for (const [name, texts] of pairsOf(field, value, encoding, (item) => item))
        yield* part(name, addJoined(texts, delimiter, text), contentType);
    }
  }
  text.add(`--${boundary}--\r\n`);
  return { type: `multipart/form-data; boundary=${boundary}`, pieces: text.pieces };
}
