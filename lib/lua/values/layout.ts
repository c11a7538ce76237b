import { reserve } from '../hooks';
import type { Value } from './value';

/** Up to this many keys, a scan is quicker than a `Map` and much smaller. */
const MOST_SCANNED = 8;
/** A shared layout lives as long as the code that uses it, so it must not collect a whole dictionary. */
const MOST_SHARED = 64;
const MAP_ENTRY_BYTES = 28;

/**
 * The keys of a table's hash part, in the order in which they were added. Records with the same fields
 * share one layout; each uses as many of its leading keys as it has values.
 */
export class Layout {
  private index: Map<Value, number> | null = null;
  /** Where the latest traversal stands, which saves it a look-up for each step. */
  private cursor = 0;

  /** @param keys Distinct keys. The layout takes the list over. */
  constructor(
    readonly keys: Value[] = [],
    private readonly shared: boolean = true,
  ) {}

  /** The position of a key, or -1. */
  find(key: Value): number {
    const keys = this.keys;
    if (keys.length > MOST_SCANNED) return (this.index ?? this.buildIndex()).get(key) ?? -1;
    for (let at = 0; at < keys.length; at++) {
      if (keys[at] === key) return at;
    }
    return -1;
  }

  /** Like {@link find}, for the key that {@link visit} gave last. */
  findVisited(key: Value): number {
    return this.keys[this.cursor] === key ? this.cursor : this.find(key);
  }

  /** The key at a position, for a traversal. */
  visit(position: number): Value {
    this.cursor = position;
    return this.keys[position];
  }

  /** A layout with the first `used` keys of this one, and then `key`. It is this one where possible. */
  extend(used: number, key: Value): Layout {
    const keys = this.keys;
    if (used < keys.length && keys[used] === key) return this;
    const shareable = typeof key === 'string' && used < MOST_SHARED && this !== NO_KEYS;
    if (used < keys.length || (this.shared && !shareable)) {
      return new Layout(used === 0 ? [key] : [...keys.slice(0, used), key], false);
    }
    // A Map doubles when it is full, in one step that no poll can interrupt.
    if ((used & (used - 1)) === 0) reserve(2 * used * MAP_ENTRY_BYTES);
    this.index?.set(key, used);
    keys.push(key);
    return this;
  }

  private buildIndex(): Map<Value, number> {
    const index = new Map<Value, number>();
    this.keys.forEach((key, position) => index.set(key, position));
    return (this.index = index);
  }
}

/** The layout of every table without a hash part. It never grows. */
export const NO_KEYS = new Layout();
