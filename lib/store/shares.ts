import { StoreError } from './store';

export const MIB = 1024 * 1024;

/** What an entry costs beside its bytes, which also bounds their number. */
const OVERHEAD_BYTES = 1024;

/** The room for each kind of entry: one caller's `share`, and the `total` for all. */
const ROOM = {
  kept: { share: 32 * MIB, total: 128 * MIB },
  cut: { share: 20 * MIB, total: 80 * MIB },
  file: { share: 32 * MIB, total: 128 * MIB },
  shape: { share: MIB, total: 32 * MIB },
  journal: { share: 24 * MIB, total: 96 * MIB },
  notice: { share: 4 * MIB, total: 32 * MIB },
};

export type Kind = keyof typeof ROOM;

export interface Entry {
  readonly key: string;
  readonly bytes: number;
  readonly expires: number;
}

interface Share {
  readonly kind: Kind;
  /** The oldest comes first. */
  readonly entries: Map<string, Entry>;
  bytes: number;
}

/** A key is `yith.OWNER.KIND.ID`. All but the kind are in lower-case hexadecimal, so it also suits a file. */
export const KEY = new RegExp(`^yith\\.[\\da-f]{32}\\.(${Object.keys(ROOM).join('|')})\\.[\\da-f]{32}$`);

const costOf = (entry: Entry | undefined): number => (entry ? entry.bytes + OVERHEAD_BYTES : 0);

/** Counts what each caller has in a store, and decides what makes way for a new entry. */
export class Shares {
  private readonly shares = new Map<string, Share>();
  private readonly totals = new Map<Kind, number>();

  /** An author's store has a size of its own, so it has shares but no total. */
  constructor(private readonly hasTotal: boolean) {}

  /** Counts a new entry, and hands `evict` the keys that must be deleted for it. Throws if there is no room. */
  admit(entry: Entry, evict: (key: string) => void): void {
    this.remove(entry.key);
    const own = this.shareOf(entry.key);
    for (let giver; (giver = this.whoMakesWay(own, costOf(entry)));) {
      const [oldest] = giver.entries.keys();
      if (oldest === undefined) throw new StoreError('full', "the server's store is full");
      this.remove(oldest);
      evict(oldest);
    }
    this.add(entry);
  }

  add(entry: Entry): void {
    this.remove(entry.key);
    const share = this.shareOf(entry.key);
    share.entries.set(entry.key, entry);
    this.grow(share, costOf(entry));
  }

  has(key: string): boolean {
    return this.shareOf(key).entries.has(key);
  }

  remove(key: string): void {
    const share = this.shareOf(key);
    this.grow(share, -costOf(share.entries.get(key)));
    share.entries.delete(key);
  }

  /** Stops counting the entries that have expired, and gives their keys. */
  removeExpired(): string[] {
    const keys: string[] = [];
    const now = Date.now();
    for (const [name, { entries }] of this.shares) {
      for (const { key, expires } of entries.values()) {
        if (expires > now) continue;
        keys.push(key);
        this.remove(key);
      }
      if (entries.size === 0) this.shares.delete(name);
    }
    return keys;
  }

  /** In a full store that is whoever would hold the most, so a few callers cannot shut out the rest. */
  private whoMakesWay(own: Share, cost: number): Share | undefined {
    const { share, total } = ROOM[own.kind];
    if (own.bytes + cost > share) return own;
    if (!this.hasTotal || (this.totals.get(own.kind) ?? 0) + cost <= total) return undefined;
    let largest = own;
    for (const other of this.shares.values()) {
      if (other.kind === own.kind && other.bytes > Math.max(largest.bytes, own.bytes + cost)) largest = other;
    }
    return largest;
  }

  private grow(share: Share, bytes: number): void {
    share.bytes += bytes;
    this.totals.set(share.kind, (this.totals.get(share.kind) ?? 0) + bytes);
  }

  private shareOf(key: string): Share {
    const name = key.slice(0, key.lastIndexOf('.'));
    const kind = name.slice(name.lastIndexOf('.') + 1) as Kind;
    const share = this.shares.get(name) ?? { kind, entries: new Map<string, Entry>(), bytes: 0 };
    this.shares.set(name, share);
    return share;
  }
}
