import { getHeapStatistics } from 'node:v8';

const KIB = 1024;
export const USUAL_IN_FLIGHT_BYTES = 64 * KIB * KIB;

/** The record of a call takes more memory than a message of this size, and `maxCalls` bounds those. */
const UNCOUNTED_BYTES = KIB;
/** Values of each size have a part of the room to themselves, so that larger ones do not hold them up. */
const LANES = [
  { largest: 64 * KIB, share: 1 / 8 },
  { largest: KIB * KIB, share: 1 / 8 },
  { largest: Infinity, share: 3 / 4 },
];
/** Parsed and checked, a value takes up to 24 times its size. The rest of the heap is the author's. */
const HEAP_SHARE = 1 / 64;

/** Room for one value. */
export interface Claim {
  /** Set until there is room, or the claim is released. */
  readonly waiting?: Promise<void>;
  /** It can be called any number of times. */
  readonly release: () => void;
}

export const NO_CLAIM: Claim = { release: () => undefined };

/** The one bound on the values that all sandboxes together have sent and that the server still holds. */
export class Room {
  private readonly lanes: Lane[];

  constructor(bytes = Math.min(USUAL_IN_FLIGHT_BYTES, getHeapStatistics().heap_size_limit * HEAP_SHARE)) {
    this.lanes = LANES.map(({ share }) => new Lane(bytes * share));
  }

  claim(bytes: number, caller: string | undefined): Claim {
    if (bytes <= UNCOUNTED_BYTES) return NO_CLAIM;
    const lane = this.lanes[LANES.findIndex(({ largest }) => bytes <= largest)] as Lane;
    return lane.claim(bytes, caller);
  }
}

interface Request {
  readonly bytes: number;
  readonly caller: string | undefined;
}

class Lane {
  private used = 0;
  private readonly granted = new Set<Request>();
  private readonly usedBy = new Map<string | undefined, number>();
  /** In the order of arrival, each with what ends its wait. */
  private readonly waiting = new Map<Request, () => void>();

  constructor(private readonly capacity: number) {}

  claim(bytes: number, caller: string | undefined): Claim {
    const request = { bytes, caller };
    const claim = { waiting: undefined as Promise<void> | undefined, release: () => this.release(request) };
    if (this.waiting.size === 0 && this.fits(request) && !this.isOverShare(request)) {
      this.grant(request);
      return claim;
    }
    claim.waiting = new Promise((resolve) =>
      this.waiting.set(request, () => resolve((claim.waiting = undefined))),
    );
    this.grantWaiting();
    return claim;
  }

  /** A value that is larger than the whole lane goes through alone. */
  private fits({ bytes }: Request): boolean {
    return this.used === 0 || this.used + bytes <= this.capacity;
  }

  private isOverShare({ bytes, caller }: Request): boolean {
    const own = caller === undefined ? 0 : (this.usedBy.get(caller) ?? 0);
    return own > 0 && own + bytes > this.capacity / 2;
  }

  /** Nothing overtakes a value that lacks room, or a stream of smaller ones could keep it out for ever. */
  private grantWaiting(): void {
    for (const request of this.waiting.keys()) {
      if (this.isOverShare(request)) continue;
      if (!this.fits(request)) return;
      this.grant(request);
      this.endWait(request);
    }
  }

  private grant(request: Request): void {
    this.granted.add(request);
    this.count(request.caller, request.bytes);
  }

  private release(request: Request): void {
    if (this.granted.delete(request)) this.count(request.caller, -request.bytes);
    this.endWait(request);
    this.grantWaiting();
  }

  private endWait(request: Request): void {
    this.waiting.get(request)?.();
    this.waiting.delete(request);
  }

  private count(caller: string | undefined, bytes: number): void {
    this.used += bytes;
    const own = (this.usedBy.get(caller) ?? 0) + bytes;
    if (own > 0) this.usedBy.set(caller, own);
    else this.usedBy.delete(caller);
  }
}
