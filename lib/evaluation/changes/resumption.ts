// Decides, for each write of a resumed script, whether the earlier script has made it.
//
// Other arguments do not show that it is another write: they may hold the time, or a value that the first write has
// changed. So while an earlier write of its function is unclaimed, which makes that a rival, a new one needs evidence.
import type { JsonPieces } from '../../slices/json-text';
import type { Work } from '../../slices/work';
import type { Fingerprint } from './fingerprint';
import { differsThroughout, identityPaths, type Leaves, sharedLeaves, Sources } from './items';
import type { Journal, JournalEntry } from './journal';

const MOST_READ_BYTES = 4 * 1024 * 1024;

/** A time of day, or seconds since 1970 and finer, as an API may give. */
const TIME = /\d\d:\d\d|(?<!\d)[12]\d{9}/;

export type Verdict =
  | { readonly kind: 'new' }
  /** `doubt` says that the write may, or may not, be the one of `entry`. */
  | { readonly kind: 'recorded' | 'doubt'; readonly entry: JournalEntry; readonly isEqual?: true };

/** The earlier calls of one function. */
interface Series {
  /** Those that this script has not come to, in order. */
  readonly waiting: JournalEntry[];
  readonly replayed: JournalEntry[];
  readonly paths: readonly string[];
  /** Set once a call has been seen to be about a later item of a list. */
  isUnderWay: boolean;
}

const isMade = ({ outcome }: JournalEntry): boolean => outcome !== 'unmade';

export class Resumption {
  private readonly series = new Map<string, Series>();
  /** The ids in the lists that this script has read. */
  private readonly listed = new Sources();
  /** What the earlier writes took and gave, which can be neither this run's time nor its chance. */
  private readonly recorded = new Sources();
  /** Set once the script has left out items that the earlier one dealt with, as when its list has shrunk. */
  private hasSkipped = false;

  constructor(
    readonly journal: Journal,
    private readonly isParallel: boolean,
  ) {}

  *prepare(): Work<void> {
    const byName = new Map<string, JournalEntry[]>();
    for (const entry of this.journal.entries) {
      if (byName.get(entry.name)?.push(entry) === undefined) byName.set(entry.name, [entry]);
      for (const [path, value] of Object.entries(entry.leaves))
        this.recorded.add(`${entry.name} ${path}`, value);
      yield* this.recorded.addJson(entry.name, entry.result ?? '', false);
    }
    for (const [name, waiting] of byName)
      this.series.set(name, { waiting, replayed: [], paths: identityPaths(waiting), isUnderWay: false });
  }

  /** The earlier writes that did, or may have, happened and that this script has not asked for. */
  get unclaimed(): JournalEntry[] {
    return [...this.series.values()].flatMap(({ waiting }) => waiting.filter(isMade));
  }

  /** A read that gives a single record may be of the time or a fresh token, so only a list counts. */
  *hearRead(name: string, json: JsonPieces | undefined): Work<void> {
    const text = textOf(json ?? [], MOST_READ_BYTES) ?? '';
    if (text.includes('[')) yield* this.listed.addJson(name, text.slice(text.indexOf('[')), true);
  }

  judge(name: string, { whole, leaves }: Fingerprint): Verdict {
    const series = this.series.get(name);
    if (series === undefined) return { kind: 'new' };
    const { waiting, replayed } = series;
    const [done, unknown, failed] = ['completed', 'unknown', 'unmade'].map((outcome) =>
      waiting.find((entry) => entry.whole === whole && entry.outcome === outcome),
    );
    // After skipped items, equal arguments may be a later item's, as in a second charge of one customer.
    const doubtful = done ? this.hasSkipped && done : unknown;
    if (doubtful) return { kind: 'doubt', entry: doubtful, isEqual: true };
    if (done) {
      replayed.push(...waiting.splice(waiting.indexOf(done), 1));
      return { kind: 'recorded', entry: done };
    }

    const rivals = waiting.filter((entry) => isMade(entry) && !this.isLeftOut(series, entry, leaves));
    const corrected = failed ?? this.correctedBy(series, rivals, leaves);
    const isLaterItem = rivals.length > 0 && this.isLaterItem(series, rivals, leaves);
    const [rival] = rivals;
    if (rival && !corrected && !isLaterItem && !this.isOtherTask(name, series, rivals, leaves))
      return {
        kind: 'doubt',
        entry: rivals.find((entry) => !differsThroughout(leaves, [entry], series.paths)) ?? rival,
      };

    const passesRival =
      rival && (corrected ? waiting.indexOf(rival) < waiting.indexOf(corrected) : isLaterItem);
    const hasLeftList = (entry: JournalEntry): boolean =>
      series.paths.every((path) => this.listed.with(entry.leaves[path] ?? '').length === 0);
    // Only the first steps of parallel tasks come in a fixed order.
    const isInOrder = !this.isParallel || (isLaterItem && this.journal.entries[0]?.name === name);
    if ((passesRival && isInOrder) || (isLaterItem && rivals.every(hasLeftList))) {
      this.hasSkipped = series.isUnderWay = true;
      const halfReplayed = [...this.series.values()].find(
        (each) => each !== series && each.replayed.length > 0 && each.waiting.some(isMade),
      );
      if (halfReplayed) return { kind: 'doubt', entry: halfReplayed.replayed.at(-1) as JournalEntry };
    }
    if (corrected) waiting.splice(waiting.indexOf(corrected), 1);
    return { kind: 'new' };
  }

  /** The call that was not made, and that this one is more like than it is like any rival. */
  private correctedBy(
    { waiting }: Series,
    rivals: readonly JournalEntry[],
    leaves: Leaves,
  ): JournalEntry | undefined {
    const { usesRandom } = this.journal;
    const nearest = rivals.reduce((most, rival) => Math.max(most, sharedLeaves(leaves, rival.leaves)), -1);
    return waiting.find((entry, index) => {
      if (isMade(entry) || (usesRandom && rivals.length > 0)) return false;
      const isInItsPlace = index === 0 && !this.mayHoldTime(leaves);
      return sharedLeaves(leaves, entry.leaves) > nearest - (isInItsPlace ? 1 : 0);
    });
  }

  private mayHoldTime(leaves: Leaves): boolean {
    return this.journal.usesClock || Object.values(leaves).some((value) => TIME.test(value));
  }

  /** An unknown write is left out of a loop whose other calls have come again just as they were. */
  private isLeftOut({ replayed, paths }: Series, entry: JournalEntry, leaves: Leaves): boolean {
    return (
      entry.outcome === 'unknown' &&
      paths.length > 0 &&
      differsThroughout(leaves, [entry], paths) &&
      replayed.some(({ line }) => line === entry.line)
    );
  }

  /** Its id is in a list that was read, or the script has gone past the rivals. A list of one may be a fresh offer. */
  private isLaterItem(
    { paths, isUnderWay }: Series,
    rivals: readonly JournalEntry[],
    leaves: Leaves,
  ): boolean {
    if (this.journal.usesRandom || !differsThroughout(leaves, rivals, paths)) return false;
    return paths.some(
      (path) =>
        rivals.every((rival) => path in rival.leaves) &&
        ((isUnderWay && !this.mayHoldTime(leaves)) ||
          this.listed.with(leaves[path] ?? '').some((ids) => isUnderWay || ids.size > 1)),
    );
  }

  /** Under `parallel`, it and each rival follow from different earlier writes of another function. */
  private isOtherTask(
    name: string,
    { paths }: Series,
    rivals: readonly JournalEntry[],
    leaves: Leaves,
  ): boolean {
    if (!this.isParallel || this.journal.usesRandom || !differsThroughout(leaves, rivals, paths))
      return false;
    return Object.entries(leaves).some(([path, value]) =>
      this.recorded
        .with(value, name)
        .some((values) =>
          rivals.every((rival) => rival.leaves[path] !== value && values.has(rival.leaves[path] ?? '')),
        ),
    );
  }
}

/** Nothing if it is larger than `most` bytes. */
export function textOf(json: JsonPieces, most: number): string | undefined {
  if (json.reduce((size, piece) => size + piece.length, 0) > most) return undefined;
  const [first] = json;
  return typeof first === 'string'
    ? first
    : Buffer.concat(json.map((piece) => Buffer.from(piece))).toString();
}
