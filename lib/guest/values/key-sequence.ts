import { Layout, type LuaString, Table, type Value } from '../../lua';
import type { Place } from '../slips/place';

/** Past these, the keys are data and not the fields of a record. */
const MOST_FIELDS = 64;
const MOST_SUCCESSORS = 32;

/** The keys read so far of one JSON object. Rows repeat their keys, so this also predicts the next one. */
export class KeySequence {
  /** The sequence that followed this one last time. */
  likelyNext: KeySequence | undefined;
  private readonly successors: KeySequence[] = [];
  private layout: Layout | undefined;
  /** The latest place that has been told these keys. */
  private told: Place | undefined;

  /** `literal` is the JSON of the last key, with its colon. */
  constructor(
    private readonly keys: readonly LuaString[] = [],
    readonly literal: LuaString = '',
    readonly lastKey: LuaString = '',
  ) {}

  /** The sequence with one more key, or undefined if the object is better built key by key. */
  followedBy(key: LuaString, literal: LuaString): KeySequence | undefined {
    let next = this.successors.find((sequence) => sequence.lastKey === key);
    if (!next) {
      const isFull = this.keys.length >= MOST_FIELDS || this.successors.length >= MOST_SUCCESSORS;
      if (isFull || this.keys.includes(key)) return undefined;
      this.successors.push((next = new KeySequence([...this.keys, key], literal, key)));
    }
    return (this.likelyNext = next);
  }

  /** An object with one value, which may be nil, for each key. */
  build(values: Value[], place: Place | undefined): Table {
    const table =
      values.length === 0 ? new Table() : Table.record((this.layout ??= new Layout([...this.keys])), values);
    table.isObject = true;
    if (place === undefined) return table;
    if (this.told !== place) for (const key of this.keys) place.added(key);
    table.watcher = this.told = place;
    place.objects += 1;
    return table;
  }
}
