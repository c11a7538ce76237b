import { setKey, type Table, WideTable } from '../../../slices/containers';
import type { Work } from '../../../slices/work';
import type { Variant } from '../document/variant';

const PART_KEYS = 4096;

/** A key's pattern has the time of an argument. */
const SECONDS = 2;

const NONE: readonly string[] = [];

/** Builds a table that becomes a {@link WideTable} if it gets thousands of keys. */
export class TableBuilder {
  private last: Table = {};
  private readonly parts = [this.last];
  private size = 0;

  /** With `staysPlain` it is one ordinary object however large, as a handler needs it. */
  constructor(private readonly staysPlain = false) {}

  set(key: string, value: unknown): void {
    if (++this.size % PART_KEYS === 0 && !this.staysPlain) this.parts.push((this.last = {}));
    setKey(this.last, key, value);
  }

  get table(): object {
    return this.parts.length === 1 ? this.last : new WideTable(this.parts, this.size);
  }
}

/** Ordinary objects that together have a table's keys. */
export function partsOf(table: object): readonly Table[] {
  return table instanceof WideTable ? table.parts : [table as Table];
}

/** How many items of a list have their keys matched together, and the most keys that they may have. */
export const AHEAD = { items: 100, keys: 2000 };

/** Matches the keys of a list's next tables under one time limit. The patterns remember the outcomes. */
export function* matchKeysAhead(
  variants: readonly Variant[],
  items: readonly unknown[],
  start: number,
): Work<void> {
  if (variants.every(({ patterns }) => patterns.size === 0)) return;
  const names = new Set<string>();
  for (const item of items.slice(start, start + AHEAD.items)) {
    if (typeof item !== 'object' || item === null || Array.isArray(item) || item instanceof WideTable)
      continue;
    const keys = Object.keys(item);
    if (names.size + keys.length > AHEAD.keys) break;
    for (const key of keys) names.add(key);
  }
  yield* matchKeys(variants, [...names]);
}

/** Gives, for the position of a name, which of the variants' `patternProperties` it matches. */
export function* matchKeys(
  variants: readonly Variant[],
  names: readonly string[],
): Work<(index: number) => readonly string[]> {
  if (variants.every(({ patterns }) => patterns.size === 0)) return () => NONE;
  const matches = new Map<string, boolean[] | undefined>();
  for (const [source, pattern] of variants.flatMap(({ patterns }) => [...patterns])) {
    if (!matches.has(source)) matches.set(source, pattern && (yield* pattern.testKeys(names, SECONDS)));
  }
  const sources = [...matches.keys()];
  return (index) => sources.filter((source) => matches.get(source)?.[index] ?? true);
}
