import { getHeapStatistics } from 'node:v8';

const KIB = 1024;
export const USUAL_IN_FLIGHT_BYTES = 96 * KIB * KIB;

/** The record of a call takes more memory than a message of this size, and `maxCalls` bounds those. */
const UNCOUNTED_BYTES = KIB;
const SMALL_BYTES = 64 * KIB;
/**
 * Values of one size and all larger ones together may fill only `upTo` of the room, so they never hold up smaller
 * ones. One value counts for `mostEach` at most, which lets a value that is larger than the room go through alone.
 */
const SIZES = [
  { largest: SMALL_BYTES, upTo: 1, mostEach: 1 / 8 },
  { largest: KIB * KIB, upTo: 7 / 8, mostEach: 1 / 8 },
  { largest: Infinity, upTo: 3 / 4, mostEach: 3 / 4 },
];
/** Past this, an owner gets room for only one value of each size. */
const OWNER_SHARE = 3 / 8;
/** Parsed and checked, a value takes up to 24 times its size. The rest of the heap is the author's. */
const HEAP_SHARE = 1 / 40;

/** The owner of all replies from other servers. */
const REPLIES = Symbol('replies');

/** Room for one value. */
export interface Claim {
  /** Set until there is room, or the claim is released. */
  readonly waiting?: Promise<void>;
  /** It can be called any number of times. */
  readonly release: () => void;
}

export const NO_CLAIM: Claim = { release: () => undefined };

interface Request {
  /** Its place in `SIZES`. */
  readonly size: number;
  readonly bytes: number;
  readonly owner: unknown;
}

/** The bytes that are taken, by size. */
type Use = number[];

const total = (use: Use): number => use.reduce((sum, bytes) => sum + bytes, 0);

/** The one bound on the values that sandboxes and other servers have sent and that the server still holds. */
export class Room {
  private readonly used: Use = SIZES.map(() => 0);
  private readonly usedBy = new Map<unknown, Use>();
  private readonly granted = new Set<Request>();
  /** In the order of arrival, each with what ends its wait. */
  private readonly waiting = new Map<Request, () => void>();

  constructor(
    private readonly capacity = Math.min(
      USUAL_IN_FLIGHT_BYTES,
      getHeapStatistics().heap_size_limit * HEAP_SHARE,
    ),
  ) {}

  /** `isUrgent` takes room that is not there, for a value that those who hold the room may be waiting for. */
  claim(length: number, owner: unknown, isUrgent: boolean): Claim {
    if (length <= UNCOUNTED_BYTES) return NO_CLAIM;
    const size = SIZES.findIndex(({ largest }) => length <= largest);
    const bytes = Math.floor(Math.min(length, this.capacity * (SIZES[size]?.mostEach ?? 1)));
    const request = { size, bytes, owner };
    const claim = { waiting: undefined as Promise<void> | undefined, release: () => this.release(request) };
    if (isUrgent || this.fits(request)) this.grant(request);
    else
      claim.waiting = new Promise((resolve) =>
        this.waiting.set(request, () => resolve((claim.waiting = undefined))),
      );
    return claim;
  }

  claimForReply(length: number): Claim {
    return length <= SMALL_BYTES ? NO_CLAIM : this.claim(length, REPLIES, false);
  }

  private fits({ size, bytes, owner }: Request): boolean {
    const own = this.usedBy.get(owner);
    // The arguments that fill the room may all belong to calls that wait for their replies.
    if (owner === REPLIES && !own?.[size]) return true;
    if (own?.[size] && total(own) + bytes > this.capacity * OWNER_SHARE) return false;
    return SIZES.slice(0, size + 1).every(
      ({ upTo }, from) => total(this.used.slice(from)) + bytes <= this.capacity * upTo,
    );
  }

  private grant(request: Request): void {
    this.granted.add(request);
    this.count(request, request.bytes);
  }

  private release(request: Request): void {
    if (this.granted.delete(request)) this.count(request, -request.bytes);
    for (const [other, endWait] of this.waiting) {
      if (other !== request && !this.fits(other)) continue;
      if (other !== request) this.grant(other);
      this.waiting.delete(other);
      endWait();
    }
  }

  private count({ size, owner }: Request, bytes: number): void {
    const own = this.usedBy.get(owner) ?? SIZES.map(() => 0);
    for (const use of [this.used, own]) use[size] = (use[size] ?? 0) + bytes;
    if (total(own) > 0) this.usedBy.set(owner, own);
    else this.usedBy.delete(owner);
  }
}
