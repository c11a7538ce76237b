import type { JSONRPCMessage, RequestId } from '@modelcontextprotocol/sdk/types.js';
import { inSlices, shouldPause, type Work } from '../../../slices/work';
import { quoteLongIntegers } from '../../remote/exact-json';
import type { RoomFor } from './channel';
import { EventLineSplitter, Gathered } from './line-splitter';
import { decode, noReply, SMALL_BYTES } from './messages';

const DATA = Buffer.from('data:');
const NEWLINE = Buffer.from('\n');

/** A request that awaits its reply. */
export interface Awaited {
  readonly id: RequestId;
  readonly isCall: boolean;
  readonly stopper: AbortController;
  readonly roomFor?: RoomFor;
  /** Set when the server has offered to resume the reply's stream from there. */
  lastEventId?: string;
}

/** Keeps messages that have been read, and gives the JSON of a small one that stands for them. */
export type StandIn = (messages: JSONRPCMessage[]) => string;

export const brokenOff = (id: RequestId): JSONRPCMessage => noReply(id, 'the connection was lost');

/** A JSON reply as the SDK should see it. */
export async function* relayJson(
  body: AsyncIterable<Uint8Array>,
  request: Awaited,
  standIn: StandIn,
): AsyncGenerator<string> {
  const whole = new Gathered();
  for await (const chunk of body) whole.add(bufferOf(chunk));
  const unreadable = (reply: JSONRPCMessage): string => JSON.stringify(reply);
  yield await whileWanted(lighten(whole.take(), request, standIn, unreadable), request);
}

/** The same for a stream of events. One that ends early and cannot be resumed gets an error for its last. */
export async function* relayEvents(
  body: AsyncIterable<Uint8Array>,
  request: Awaited,
  standIn: StandIn,
): AsyncGenerator<string> {
  const lines = new EventLineSplitter();
  const data = new Gathered();
  let fields = new Map<string, string>();
  let isResumable = false;
  let ending = brokenOff(request.id);
  // An event that cannot be read need not be the reply, so its error counts only if no reply follows.
  const unreadable = (reply: JSONRPCMessage): string => {
    ending = reply;
    return '';
  };

  function* eventsIn(chunk: Buffer): Work<string> {
    let events = '';
    for (const line of lines.push(chunk)) {
      if (DATA.equals(line.subarray(0, DATA.length))) {
        if (data.length > 0) data.add(NEWLINE);
        data.add(line.subarray(DATA.length));
      } else if (line.length > 0) {
        const [, name, value = ''] =
          /^\uFEFF?(id|event|retry|data):(.*)/.exec(line.toString('utf8', 0, SMALL_BYTES)) ?? [];
        if (name === 'data') data.add(line.subarray(line.indexOf(DATA) + DATA.length));
        else if (name !== undefined) fields.set(name, value.trim());
      } else if (data.length > 0 || fields.size > 0) {
        // An id counts once its event is complete.
        if (fields.get('id')) [request.lastEventId, isResumable] = [fields.get('id'), true];
        for (const [name, value] of fields) events += `${name}: ${value}\n`;
        fields = new Map();
        const json = yield* lighten(data.take(), request, standIn, unreadable);
        events += `data: ${json.trim().replaceAll('\n', '\ndata: ')}\n\n`;
      }
      if (shouldPause(4)) yield;
    }
    return events;
  }

  try {
    for await (const chunk of body) {
      const events = await whileWanted(eventsIn(bufferOf(chunk)), request);
      if (events !== '') yield events;
    }
    // Some servers leave out the last blank line. Half a line is not completed if it can be fetched again.
    const last = await whileWanted(eventsIn(Buffer.from(isResumable ? '\r' : '\r\r')), request);
    if (last !== '') yield last;
  } catch (error) {
    if (error instanceof RangeError) [ending, isResumable] = [noReply(request.id, error.message), false];
  }
  // After a reply, this second one is ignored.
  if (!isResumable) yield `data: ${JSON.stringify(ending)}\n\n`;
}

/** The SDK parses what it is given in one step, and rounds its integers. */
function* lighten(
  bytes: Buffer,
  { id, isCall, roomFor }: Awaited,
  standIn: StandIn,
  unreadable: (reply: JSONRPCMessage) => string,
): Work<string> {
  if (bytes.length <= SMALL_BYTES) return isCall ? quoteLongIntegers(bytes.toString()) : bytes.toString();
  try {
    return standIn(yield* decode(bytes, isCall, roomFor));
  } catch (error) {
    return unreadable(noReply(id, `its reply could not be read: ${(error as Error).message}`));
  }
}

export function whileWanted<T>(work: Work<T>, { stopper }: Awaited): T | Promise<T> {
  return inSlices(work, { checkWanted: () => stopper.signal.throwIfAborted() });
}

export function bufferOf({ buffer, byteOffset, byteLength }: Uint8Array): Buffer {
  return Buffer.from(buffer, byteOffset, byteLength);
}
