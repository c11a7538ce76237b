import type { RequestId } from '@modelcontextprotocol/sdk/types.js';
import type { IncomingMessage } from 'node:http';
import type { Auth } from '../../service/call-context';

const MOST_REMEMBERED = 1000;
const LONGEST_KEY = 2000;

/** Who sent an HTTP request, as far as that can be told, and when it arrived. */
export interface Sender {
  /** Only a sender with the same name can cancel its requests. */
  readonly name: string;
  /** Tells apart some of the clients that share a name. */
  readonly marks: string;
  readonly arrivedAt: number;
}

export function senderOf(
  request: IncomingMessage,
  auth: Auth | undefined,
  arrivedAt: number,
  sessionId?: string,
): Sender {
  const { headers, socket } = request;
  const marks = JSON.stringify([
    socket.remoteAddress,
    headers['x-forwarded-for'],
    headers['user-agent'],
    headers.authorization,
  ]);
  return { name: sessionId ?? auth?.subject ?? marks, marks, arrivedAt };
}

interface OpenRequest {
  readonly sender: Sender;
  cancel(): void;
}

/** Brings each cancellation to its request, which came in another POST and may not have been read yet. */
export class Cancellations {
  private readonly open = new Map<string, Set<OpenRequest>>();
  /** The latest senders whose cancellation found no request. */
  private readonly unmatched = new Map<string, Sender>();

  /** Gives a function that forgets the request, or nothing if the request has been cancelled already. */
  admit(sender: Sender, id: RequestId, cancel: () => void): (() => void) | undefined {
    const key = keyOf(sender, id);
    const early = this.unmatched.get(key);
    if (early?.marks === sender.marks && early.arrivedAt > sender.arrivedAt) {
      this.unmatched.delete(key);
      return undefined;
    }
    const request = { sender, cancel };
    const requests = this.open.get(key) ?? new Set();
    this.open.set(key, requests.add(request));
    return () => {
      if (requests.delete(request) && requests.size === 0) this.open.delete(key);
    };
  }

  /** Without sessions, two clients can have the same name and id. If it could be either's, neither is cancelled. */
  cancel(sender: Sender, id: RequestId): void {
    const key = keyOf(sender, id);
    const named = [...(this.open.get(key) ?? [])];
    const meant = named.length > 1 ? named.filter((other) => other.sender.marks === sender.marks) : named;
    if (meant.length === 1) meant[0]?.cancel();
    if (named.length > 0 || key.length > LONGEST_KEY) return;
    this.unmatched.set(key, sender);
    if (this.unmatched.size > MOST_REMEMBERED)
      this.unmatched.delete(this.unmatched.keys().next().value as string);
  }
}

function keyOf({ name }: Sender, id: RequestId): string {
  return JSON.stringify([name, id]);
}
