import type { GuestSettings } from '../sandbox/protocol';
import { receive, send, sendBytes } from './channel';
import type { Value } from './fengari';
import { Signal } from './signal';
import { encodeWire } from './values/encode';

/** Ids are never reused, so a reply that was under way when its run ended matches nothing. */
let lastId = 0;

/** An API call, which fires when its reply has come. */
export class Call extends Signal {
  error: string | undefined;
  payload: Buffer | undefined;
}

/** The API calls of one run that await their replies. */
export class Calls {
  private readonly inFlight = new Map<number, Call>();

  constructor(private readonly limits: GuestSettings['limits']) {}

  start(name: string, args: readonly Value[], line: number | undefined): Call {
    const id = ++lastId;
    const json = encodeWire(args, this.limits);
    if (typeof json === 'string') {
      const place = line === undefined ? '' : `"line":${line},`;
      sendBytes(`{"type":"call","id":${id},"name":"${name}",${place}"args":${json}}`);
    } else {
      send({ type: 'call', id, name, line, args: [], exceeded: json.exceeded });
    }
    const call = new Call();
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
    call.error = message.error;
    call.payload = payload;
    call.fire();
  }
}
