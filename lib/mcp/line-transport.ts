import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import { ErrorCode, type JSONRPCMessage, JSONRPCMessageSchema } from '@modelcontextprotocol/sdk/types.js';
import type { Readable } from 'node:stream';
import { hasTooManyValues, TOO_MANY_VALUES, tooLargeText } from './message-size';
import { cancelledId } from './request-ids';

const NEWLINE = 0x0a;
/** Enough of each end of an oversized message to hold its id. */
const EDGE_BYTES = 200;

/**
 * JSON-RPC messages, one on a line. Unlike the SDK's own transport it answers a malformed or oversized
 * line with an error and carries on, and it knows which requests still await their replies.
 */
export class LineTransport implements Transport {
  onmessage?: (message: JSONRPCMessage) => void;
  onclose?: () => void;
  /** Called when the input has ended and every request has been answered. */
  ondrained?: () => void;
  private pieces: Buffer[] = [];
  private bytes = 0;
  private readonly unanswered = new Set<unknown>();
  private ended = false;

  constructor(
    private readonly input: Readable,
    private readonly write: (line: string) => void,
    private readonly maxBytes: number,
  ) {}

  async start(): Promise<void> {
    this.input.on('data', this.receive).once('end', () => {
      this.endLine();
      this.ended = true;
      this.answered(undefined);
    });
  }

  async send(message: JSONRPCMessage): Promise<void> {
    this.write(`${JSON.stringify(message)}\n`);
    if (!('method' in message)) this.answered(message.id);
  }

  async close(): Promise<void> {
    this.input.off('data', this.receive).pause();
    this.onclose?.();
  }

  private readonly receive = (chunk: Buffer): void => {
    let start = 0;
    for (let end; (end = chunk.indexOf(NEWLINE, start)) !== -1; start = end + 1) {
      this.keep(chunk.subarray(start, end));
      this.endLine();
    }
    if (start < chunk.length) this.keep(chunk.subarray(start));
  };

  private keep(piece: Buffer): void {
    this.bytes += piece.length;
    this.pieces.push(piece);
    if (this.bytes > this.maxBytes) this.pieces = [edgesOf(Buffer.concat(this.pieces))];
  }

  private endLine(): void {
    const line = Buffer.concat(this.pieces);
    const oversized = this.bytes > this.maxBytes;
    this.pieces = [];
    this.bytes = 0;
    if (oversized) this.refuseUnread(line, tooLargeText(this.maxBytes));
    else if (hasTooManyValues(line)) this.refuseUnread(edgesOf(line), TOO_MANY_VALUES);
    else this.deliver(line.toString().trim());
  }

  private deliver(line: string): void {
    if (line === '') return;
    let parsed: unknown;
    try {
      parsed = JSON.parse(line);
    } catch (error) {
      return this.refuse(
        undefined,
        ErrorCode.ParseError,
        `The line is not JSON: ${(error as Error).message}`,
      );
    }
    const { data: message } = JSONRPCMessageSchema.safeParse(parsed);
    if (message === undefined) {
      const id = (parsed as { id?: unknown } | null)?.id;
      return this.refuse(id, ErrorCode.InvalidRequest, 'The line is not a JSON-RPC 2.0 message.');
    }
    if ('method' in message && 'id' in message) this.unanswered.add(message.id);
    // A cancelled request gets no reply.
    const cancelled = cancelledId(message);
    if (cancelled !== undefined) this.answered(cancelled);
    this.onmessage?.(message);
  }

  private refuseUnread(edges: Buffer, problem: string): void {
    const [, number, text] = /(?<!\\)"id"\s*:\s*(?:(\d+)|"([^"\\]*)")/.exec(edges.toString()) ?? [];
    this.refuse(number === undefined ? text : Number(number), ErrorCode.InvalidRequest, problem);
  }

  private refuse(id: unknown, code: ErrorCode, message: string): void {
    const known = typeof id === 'string' || typeof id === 'number';
    this.write(`${JSON.stringify({ jsonrpc: '2.0', ...(known && { id }), error: { code, message } })}\n`);
  }

  private answered(id: unknown): void {
    this.unanswered.delete(id);
    if (this.ended && this.unanswered.size === 0) this.ondrained?.();
  }
}

function edgesOf(line: Buffer): Buffer {
  return Buffer.concat([line.subarray(0, EDGE_BYTES), line.subarray(-EDGE_BYTES)]);
}
