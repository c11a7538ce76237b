import type { LuaString, Value } from '../../lua';
import type { GuestSettings } from '../../sandbox/protocol';
import { receive, send, sendBytes } from '../channel';
import { encodeWire } from '../values/encode';
import { Signal } from './signal';

/** Ids are never reused, so a reply that was under way when its run ended matches nothing. */
let lastId = 0;

/** An API call, which fires when its reply has come. */
export class Call extends Signal {
  error: string | undefined;
  payload: LuaString | undefined;

  constructor(readonly argumentBytes: number) {
    super();
  }
}

/** The API calls of one run that await their replies. */
export class Calls {
  private readonly inFlight = new Map<number, Call>();
  private bytesInFlight = 0;

  constructor(private readonly limits: GuestSettings['limits']) {}

  start(name: string, args: readonly Value[], line: number | undefined): Call {
    const id = ++lastId;
    const json = encodeWire(args, this.limits);
    const call = new Call(typeof json === 'string' ? json.length : 0);
    this.waitForRoom(call.argumentBytes);
    if (typeof json === 'string') {
      const place = line === undefined ? '' : `"line":${line},`;
      sendBytes(`{"type":"call","id":${id},"name":"${name}",${place}"args":${json}}`);
    } else {
      send({ type: 'call', id, name, line, args: [], exceeded: json.exceeded });
    }
    this.bytesInFlight += call.argumentBytes;
    this.inFlight.set(id, call);
    return call;
  }

  /** Blocks until the server replies to some call. */
  receiveReply(): void {
    const { message, payload } = receive();
    if (message.type !== 'reply') return;
    const call = this.inFlight.get(message.id);
    if (!call) return;
    this.inFlight.delete(message.id);
    this.bytesInFlight -= call.argumentBytes;
    call.error = message.error;
    call.payload = payload;
    call.fire();
  }

  /** The server holds a call's arguments until it replies, so overlapping calls share one `valueBytes`. */
  private waitForRoom(bytes: number): void {
    while (this.inFlight.size > 0 && this.bytesInFlight + bytes > this.limits.valueBytes) this.receiveReply();
  }
}
