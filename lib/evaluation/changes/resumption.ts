// Decides, for each write of a resumed script, whether the earlier script has made it.
//
// Equal arguments settle it. Other arguments do not show that it is another write: they may hold the time, or a
// value that the first write has changed. So while an earlier write is unclaimed, a new one needs evidence.
import type { JsonPieces } from '../../slices/json-text';
import { shouldPause, type Work } from '../../slices/work';
import { type Fingerprint, LEAF_CHARS } from './fingerprint';
import type { Journal, JournalEntry } from './journal';

const NAMES_A_THING = /(?:[/_](?:ids?|key|number|name|title|sku|slug|path|url|email|to)|Ids?|Name|^\/0)$/;
const SCALAR = new RegExp(`"([^"\\\\]{1,${LEAF_CHARS}})"|(-?\\d[\\d.]{0,30})`, 'g');
const MOST_KNOWN = 200_000;
const MOST_READ_BYTES = 4 * 1024 * 1024;

export type Verdict =
  | { readonly kind: 'new' }
  /** `doubt` says that the write may be the one of `entry`. */
  | { readonly kind: 'recorded' | 'doubt'; readonly entry: JournalEntry };

export class Resumption {
  /** By function, in the order in which they were called. */
  private readonly waiting = new Map<string, JournalEntry[]>();
  private readonly identities = new Map<string, string[]>();
  /** Values that are data, and so neither the time nor chance: those of lists, and of the earlier writes. */
  private readonly known = new Set<string>();

  constructor(readonly journal: Journal) {
    for (const entry of journal.entries) {
      if (this.waiting.get(entry.name)?.push(entry) === undefined) this.waiting.set(entry.name, [entry]);
      for (const value of Object.values(entry.leaves)) this.known.add(value);
    }
    for (const [name, entries] of this.waiting) this.identities.set(name, identityPaths(entries));
  }

  /** The earlier writes that did, or may have, happened and that this script has not asked for. */
  get unclaimed(): JournalEntry[] {
    return [...this.waiting.values()].flat().filter(({ outcome }) => outcome !== 'unmade');
  }

  /** A read that gives a single record may be of the time or a fresh token, so only a list or a map counts. */
  *learn(json: JsonPieces | undefined, isRead: boolean): Work<void> {
    const text = textOf(json ?? [], MOST_READ_BYTES) ?? '';
    if (isRead && !text.includes('[') && text.split('{', 4).length < 4) return;
    for (const [, string, number] of text.matchAll(SCALAR)) {
      if (this.known.size >= MOST_KNOWN) return;
      this.known.add((string ?? number) as string);
      if (shouldPause()) yield;
    }
  }

  judge(name: string, { whole, leaves }: Fingerprint): Verdict {
    const waiting = this.waiting.get(name) ?? [];
    const claim = (entry: JournalEntry): Verdict => {
      waiting.splice(waiting.indexOf(entry), 1);
      return entry.outcome === 'completed' ? { kind: 'recorded', entry } : { kind: 'new' };
    };
    for (const outcome of ['completed', 'unknown', 'unmade']) {
      const entry = waiting.find((each) => each.whole === whole && each.outcome === outcome);
      if (entry) return outcome === 'unknown' ? { kind: 'doubt', entry } : claim(entry);
    }

    const paths = this.identities.get(name) ?? [];
    const isOnSameThing = (entry: JournalEntry): boolean =>
      paths.some((path) => entry.leaves[path] === leaves[path]);
    const { usesClock, usesRandom } = this.journal;
    const varies = usesClock || usesRandom;
    const made = waiting.filter(({ outcome }) => outcome !== 'unmade');
    const [next] = waiting;
    const correction = waiting.find((entry) => entry.outcome === 'unmade' && isOnSameThing(entry));
    if (correction && !usesRandom && (correction === next || !made.some(isOnSameThing)))
      return claim(correction);
    const twin = made.find(isOnSameThing);
    if (twin) return { kind: 'doubt', entry: twin };

    const rivals = made.filter(({ outcome }) => varies || outcome === 'completed');
    const [rival] = rivals;
    // It stands where a call that failed did, or one that the script now goes without.
    if (rival === undefined || (!varies && next?.outcome !== 'completed'))
      return next?.outcome === 'unmade' ? claim(next) : { kind: 'new' };
    const isOnOtherData = Object.entries(leaves).some(
      ([path, value]) =>
        (paths.length === 0 || paths.includes(path)) &&
        this.known.has(value) &&
        rivals.every((entry) => entry.leaves[path] !== value),
    );
    return isOnOtherData && !usesRandom ? { kind: 'new' } : { kind: 'doubt', entry: rival };
  }
}

/** The arguments that tell one function's calls apart. Those that are named like an id come first. */
function identityPaths(entries: readonly JournalEntry[]): string[] {
  const distinct = Object.keys(entries[0]?.leaves ?? {}).filter(
    (path) => new Set(entries.map(({ leaves }) => leaves[path])).size === entries.length,
  );
  const named = distinct.filter((path) => NAMES_A_THING.test(path));
  return named.length > 0 || entries.length === 1 ? named : distinct;
}

/** Nothing if it is larger than `most` bytes. */
export function textOf(json: JsonPieces, most: number): string | undefined {
  if (json.reduce((size, piece) => size + piece.length, 0) > most) return undefined;
  const [first] = json;
  return typeof first === 'string'
    ? first
    : Buffer.concat(json.map((piece) => Buffer.from(piece))).toString();
}
