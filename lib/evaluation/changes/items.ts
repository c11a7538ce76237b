// Evidence that two calls of one function are about different items. A value that merely differs is none.
import { shouldPause, type Work } from '../../slices/work';
import { type Fingerprint, LEAF_CHARS } from './fingerprint';
import type { JournalEntry } from './journal';

const NAMES_AN_ITEM =
  /(?:(?:^|[/_])(?:ids?|key|number|name|title|sku|slug|path|url|email|to)|Ids?|Name|^\/0)$/;
const TEXT = `"([^"\\\\]{1,${LEAF_CHARS}})"`;
/** A scalar of some JSON, with its key if it has one. */
const SCALAR = new RegExp(`(?:${TEXT}:)?(?:${TEXT}|(-?\\d[\\d.]{0,30}))`, 'g');
const MOST_VALUES = 200_000;

export type Leaves = Fingerprint['leaves'];

/** Values by where they are from: a function, and a key of its results or a path of its arguments. */
export class Sources {
  private readonly values = new Map<string, Set<string>>();
  private count = 0;

  add(source: string, value: string): void {
    if (++this.count <= MOST_VALUES)
      this.values.set(source, (this.values.get(source) ?? new Set<string>()).add(value));
  }

  *addJson(name: string, json: string, onlyIds: boolean): Work<void> {
    for (const [, key = 'id', text, number] of json.matchAll(SCALAR)) {
      if (!onlyIds || NAMES_AN_ITEM.test(key)) this.add(`${name} ${key}`, (text ?? number) as string);
      if (shouldPause()) yield;
    }
  }

  /** The values of each source that has this one, but for those of the function `except`. */
  with(value: string, except = ''): Set<string>[] {
    return [...this.values].flatMap(([source, values]) =>
      values.has(value) && !source.startsWith(`${except} `) ? [values] : [],
    );
  }
}

/** The arguments that tell one function's calls apart. With one call, only their names can show that. */
export function identityPaths(entries: readonly JournalEntry[]): string[] {
  const paths = Object.keys(entries[0]?.leaves ?? {}).filter((path) =>
    entries.every(({ leaves }) => path in leaves),
  );
  if (entries.length === 1) return paths.filter((path) => NAMES_AN_ITEM.test(path));
  return paths.filter((path) => new Set(entries.map(({ leaves }) => leaves[path])).size === entries.length);
}

export const sharedLeaves = (one: Leaves, other: Leaves): number =>
  Object.keys(one).filter((path) => one[path] === other[path]).length;

/** Whether a call differs from every rival in all that tells calls apart. */
export function differsThroughout(
  leaves: Leaves,
  rivals: readonly JournalEntry[],
  paths: readonly string[],
): boolean {
  return rivals.every((rival) => paths.every((path) => rival.leaves[path] !== leaves[path]));
}
