import { StoreError } from './store';

export const MIB = 1024 * 1024;

/** Clients of databases turn a whole entry into bytes in one step, during which the server stands still. */
export const ENTRY_BYTES = 16 * MIB;
/** What an entry costs beside its text, which also bounds their number. */
const OVERHEAD_BYTES = 1024;

/**
 * The room for each kind of entry: one caller's `share`, and the `total` for all. Where `evicts` is set, a caller's
 * oldest entries of that kind make way for a new one. A journal never does, since a lost one hides writes.
 */
const ROOM = {
  kept: { share: 32 * MIB, total: 128 * MIB, evicts: true },
  cut: { share: 20 * MIB, total: 80 * MIB, evicts: true },
  file: { share: 32 * MIB, total: 128 * MIB, evicts: true },
  journal: { share: 32 * MIB, total: 128 * MIB, evicts: false },
  shape: { share: 2 * MIB, total: 32 * MIB, evicts: true },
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
export const KEY = new RegExp(`^yith\\.[\\da-f]+\\.(${Object.keys(ROOM).join('|')})\\.[\\da-f]+$`);

const costOf = (entry: Entry | undefined): number => (entry ? entry.bytes + OVERHEAD_BYTES : 0);

/** Counts what each caller has in a store, and decides what may be added. */
export class Shares {
  private readonly shares = new Map<string, Share>();
  private readonly totals = new Map<Kind, number>();

  /** An author's store has a size of its own, so it has shares but no total. */
  constructor(private readonly hasTotal: boolean) {}

  /** Counts a new entry, and gives the keys that must be deleted for it. Throws if there is no room. */
  admit(entry: Entry): string[] {
    if (entry.bytes > ENTRY_BYTES)
      throw new StoreError('too-large', `it is past the store's limit of ${ENTRY_BYTES / MIB} MiB`);
    const { kind, entries, bytes } = this.shareOf(entry.key);
    const { share, total, evicts } = ROOM[kind];
    const others = (this.totals.get(kind) ?? 0) - bytes;
    const room = this.hasTotal ? Math.min(share, total - others) : share;
    let excess = bytes - costOf(entries.get(entry.key)) + costOf(entry) - room;
    const evicted: string[] = [];
    for (const old of excess > 0 ? entries.values() : []) {
      if (excess <= 0) break;
      if (old.key === entry.key || !(evicts || old.expires <= Date.now())) continue;
      evicted.push(old.key);
      excess -= costOf(old);
    }
    if (excess > 0)
      throw new StoreError('full', room < share ? 'the store is full' : 'your share of the store is full');
    for (const key of evicted) this.remove(key);
    this.add(entry);
    return evicted;
  }

  add(entry: Entry): void {
    this.remove(entry.key);
    const share = this.shareOf(entry.key);
    share.entries.set(entry.key, entry);
    this.grow(share, costOf(entry));
  }

  find(key: string): Entry | undefined {
    return this.shareOf(key).entries.get(key);
  }

  remove(key: string): void {
    const share = this.shareOf(key);
    this.grow(share, -costOf(share.entries.get(key)));
    share.entries.delete(key);
  }

  /** Stops counting the entries that `isGone` picks, and gives their keys. */
  removeAll(isGone: (entry: Entry) => boolean): string[] {
    const keys: string[] = [];
    for (const [name, { entries }] of this.shares) {
      for (const entry of entries.values()) {
        if (!isGone(entry)) continue;
        keys.push(entry.key);
        this.remove(entry.key);
      }
      if (entries.size === 0) this.shares.delete(name);
    }
    return keys;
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
