// Messages to and from another server, which can be too large to write or to read in one step.
import {
  ErrorCode,
  type JSONRPCMessage,
  JSONRPCMessageSchema,
  type RequestId,
} from '@modelcontextprotocol/sdk/types.js';
import { ownValue, type Table, WideTable } from '../../../slices/containers';
import type { JsonPieces } from '../../../slices/json-text';
import { parseJson } from '../../../slices/parse-json';
import { plainTables } from '../../../slices/plain-tables';
import type { Work } from '../../../slices/work';
import { checkHeap, quoteLongIntegers } from '../../remote/exact-json';
import type { RoomFor } from './channel';

/** A message up to this size is read in one step. */
export const SMALL_BYTES = 64 * 1024;
const BOM = Buffer.from('\uFEFF');
const EDGE_BYTES = 100;
/** A reply's id, where it cannot be some field of the result. */
const FIRST_ID = /^\s*\{\s*(?:"jsonrpc"\s*:\s*"2.0"\s*,\s*)?"id"\s*:\s*(\d+)\s*,(?!\s*"method")/;
const LAST_ID = /"id"\s*:\s*(\d+)\s*(?:,\s*"jsonrpc"\s*:\s*"2.0"\s*)?\}\s*$/;

/** A call's arguments, already written. The SDK passes them on untouched, and only `encode` can spell them. */
export class WrittenArguments {
  constructor(readonly pieces: JsonPieces) {}

  toJSON(): string {
    return '\0arguments';
  }
}

export function encode(message: JSONRPCMessage): JsonPieces {
  const json = JSON.stringify(message);
  const args = 'params' in message ? message.params?.arguments : undefined;
  if (!(args instanceof WrittenArguments)) return [json];
  const placeholder = JSON.stringify(args);
  const at = json.lastIndexOf(placeholder);
  const [before, after] = [json.slice(0, at), json.slice(at + placeholder.length)];
  const [only] = args.pieces;
  if (typeof only === 'string') return [before + only + after];
  return [before, ...args.pieces, after].map((piece) =>
    typeof piece === 'string' ? Buffer.from(piece) : piece,
  );
}

/**
 * The messages in some JSON. Only the reply to a call may keep wide tables and gets its long integers quoted:
 * the limits in a tool's schema must stay numbers.
 *
 * @throws if it is not JSON-RPC, unless it is a large reply whose call can be told so.
 */
export function* decode(given: Buffer, isOfCall: boolean, roomFor?: RoomFor): Work<JSONRPCMessage[]> {
  const bytes = BOM.equals(given.subarray(0, BOM.length)) ? given.subarray(BOM.length) : given;
  const parsePiece = (json: string): unknown => {
    if (bytes.length > SMALL_BYTES) checkHeap(json);
    return JSON.parse(isOfCall ? quoteLongIntegers(json) : json);
  };
  const id = bytes.length > SMALL_BYTES ? idOfReply(bytes) : undefined;
  const room = id === undefined ? undefined : roomFor?.(id, bytes.length);
  if (room?.waiting) yield room.waiting;
  try {
    const parsed = yield* parseJson(bytes, parsePiece);
    const json = isOfCall ? parsed : yield* plainTables(parsed);
    const messages = (Array.isArray(json) ? json : [json]).map((one) =>
      JSONRPCMessageSchema.parse(withPlainResult(one)),
    );
    if (!messages.some((one) => !('method' in one) && one.id === id)) room?.release();
    return messages;
  } catch (error) {
    if (id === undefined) throw error;
    return [noReply(id, `its reply could not be read: ${(error as Error).message}`)];
  }
}

/** Finds the id without parsing, where it stands first or last, as every SDK writes it. */
function idOfReply(bytes: Buffer): number | undefined {
  const [start, end] = [bytes.subarray(0, EDGE_BYTES).toString(), bytes.subarray(-EDGE_BYTES).toString()];
  const [, id] = FIRST_ID.exec(start) ?? LAST_ID.exec(end) ?? [];
  return id !== undefined && /^\s*\{/.test(start) ? Number(id) : undefined;
}

/** Marks an error as our own, and not the server's. */
export const OUR_OWN = 'yith';

/** Stands for a reply that will never come. */
export function noReply(id: RequestId, message: string): JSONRPCMessage {
  return { jsonrpc: '2.0', id, error: { code: ErrorCode.ConnectionClosed, message, data: OUR_OWN } };
}

function withPlainResult(message: Table | null): unknown {
  const result = message?.result;
  if (!(result instanceof WideTable)) return message;
  const fields = ['content', 'structuredContent', 'isError'].map((key) => [key, ownValue(result, key)]);
  return { ...message, result: Object.fromEntries(fields) };
}
