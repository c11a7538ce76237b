import type { Socket } from 'node:net';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { inSlices, type SliceOptions, waitFor, type Work } from '../../slices/work';
import { FrameReader } from '../frames';
import { maxFrameBytes, parseGuestMessage } from '../guest-message';
import type { Limits } from '../limits';
import type { GuestMessage } from '../protocol';
import { type Claim, NO_CLAIM } from './room';

export interface InboxListener {
  /** Asked as soon as a frame's size is known. The rest of the frame stays in the pipe until there is room. */
  claim(bytes: number): Claim;
  /** What must settle before the next call is heard. */
  callsHeldBy(): Promise<unknown> | undefined;
  /** Takes over the claim. Throwing says that the message breaks the protocol. */
  message(message: GuestMessage, claim: Claim): void;
}

class Unwanted extends Error {}

/** Turns what a guest writes into messages, in order, and no faster than the server can take them. */
export class Inbox {
  private readonly frames: FrameReader;
  private claim: Claim | undefined;
  private draining: Promise<void> | undefined;
  private isGuestGone = false;
  private isBroken = false;

  constructor(
    private readonly channel: Socket,
    private readonly limits: Limits,
    private readonly listener: InboxListener,
    private readonly onFault: (error: unknown) => void,
  ) {
    this.frames = new FrameReader(maxFrameBytes(limits));
    channel.on('data', (chunk: Buffer) => this.receive(chunk));
  }

  get isWaitingForRoom(): boolean {
    return this.claim?.waiting !== undefined;
  }

  /** Stops waiting for room, and drops large values. What the guest printed is still heard. */
  guestHasGone(): void {
    this.isGuestGone = true;
    if (this.isWaitingForRoom) this.claim?.release();
  }

  /** Calls `then` after the last message, once the pipe has closed. */
  close(then: () => void): void {
    if (this.draining) return void this.draining.then(() => this.close(then));
    this.claim?.release();
    then();
  }

  private receive(chunk: Buffer): void {
    if (this.isBroken) return;
    this.frames.push(chunk);
    if (this.draining) return void this.channel.pause();
    this.draining = (inSlices(this.drain()) as Promise<void> | undefined)?.then(() => {
      this.draining = undefined;
      this.channel.resume();
    });
  }

  private *drain(): Work<void> {
    const { frames, listener } = this;
    try {
      for (let length; (length = frames.nextLength()) !== undefined;) {
        const claim = (this.claim ??= this.isGuestGone ? NO_CLAIM : listener.claim(length));
        if (claim.waiting) yield claim.waiting;
        const body = frames.nextBody();
        if (body === undefined) return;
        const parsed = inSlices(parseGuestMessage(body, this.limits), this.parsing);
        const message = parsed instanceof Promise ? yield* waitFor(parsed.catch(unlessUnwanted)) : parsed;
        const isCall = message?.type === 'call';
        for (let held; isCall && (held = listener.callsHeldBy());) yield held;
        if (message) listener.message(message, claim);
        else claim.release();
        this.claim = undefined;
        // One call in each turn of the event loop, so that a burst of them cannot stall the server.
        if (isCall && frames.nextLength() !== undefined) yield nextTurn();
      }
    } catch (error) {
      this.isBroken = true;
      this.onFault(error);
    }
  }

  private readonly parsing: SliceOptions = {
    checkWanted: () => {
      if (this.isGuestGone) throw new Unwanted();
    },
  };
}

function unlessUnwanted(error: unknown): undefined {
  if (error instanceof Unwanted) return undefined;
  throw error;
}
