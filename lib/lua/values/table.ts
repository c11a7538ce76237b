import { spend, spendOnBytes } from '../hooks';
import type { LuaState } from '../internals';
import { Layout, NO_KEYS } from './layout';
import { type FieldSource, LazyFields } from './lazy-fields';
import type { LuaString } from './strings';
import { bestArraySize, bisectBorder, capacityFor, isIndex, resized } from './table-sizes';
import { TABLE, type Value } from './value';

export interface TableWatcher {
  /** Hears each read by a string key, and each read that finds nothing. */
  read(L: LuaState, table: Table, key: Value, value: Value): void;
  added(key: Value): void;
  /** `pairs` or `next` has been given the table. */
  walked(): void;
  /** `#`, `ipairs` or the table library has found no list in a table that arrived as an object. */
  usedAsList(L: LuaState, table: Table): void;
}

/** Stands for either part while it is empty, and is never written to. */
const EMPTY: Value[] = [];

/**
 * A Lua table, with raw access only. A key is never nil, NaN or a float that has an integer's value.
 *
 * The two parts grow when and as real Lua's do, because that decides which border `#` finds in a list
 * with holes.
 */
export class Table {
  metatable: Table | null = null;
  /** Set by the host on a table that arrived as an object, so that it leaves as one even when empty. */
  isObject: boolean = false;
  watcher: TableWatcher | null = null;
  /** fengari's cache of the metamethods that this table lacks. */
  flags: number = 0;

  private array: Value[] = EMPTY;
  private arrayCount = 0;
  /** No element past this index is in use. It equals `arrayCount` only if there are no holes. */
  private arrayEnd = 0;
  private layout: Layout = NO_KEYS;
  /** One for each key of the layout in use. A removed key keeps its place, so a traversal can go on. */
  private values: Value[] = EMPTY;
  private capacity = 0;
  private lazy: LazyFields | null = null;

  /** A list that takes `elements` over. None of them may be nil. */
  static list(elements: Value[]): Table {
    const table = new Table();
    table.array = elements;
    table.arrayCount = table.arrayEnd = elements.length;
    return table;
  }

  /** A record that takes `values` over: one, which may be nil, for each of the layout's string keys. */
  static record(layout: Layout, values: Value[]): Table {
    const table = new Table();
    table.layout = layout;
    table.values = values;
    table.capacity = capacityFor(values.length);
    return table;
  }

  /** A table that costs nothing until its fields are used, which a script cannot tell from any other. */
  static lazy(source: FieldSource): Table {
    const table = new Table();
    table.lazy = new LazyFields(source);
    return table;
  }

  /** An empty table with room set aside. Tables that get the same keys in order can share a `layout`. */
  static sized(elements: number, fields: number, layout: Layout = NO_KEYS): Table {
    const table = new Table();
    if (elements > 0) table.array = resized(EMPTY, elements);
    table.capacity = capacityFor(fields);
    table.layout = layout;
    return table;
  }

  get tag(): typeof TABLE {
    return TABLE;
  }

  get(key: Value): Value {
    if (typeof key === 'string') return this.getField(key);
    return typeof key === 'number' ? this.getIndex(key) : this.getHashed(key);
  }

  getField(name: LuaString): Value {
    spendOnBytes(name.length);
    const value = this.getHashed(name);
    return value === undefined && this.lazy !== null ? this.takeField(this.lazy, name) : value;
  }

  getIndex(index: number): Value {
    return this.inArray(index) ? this.array[index - 1] : this.getHashed(index);
  }

  /** Sets a key, or with nil removes it. */
  set(key: Value, value: Value): void {
    if (typeof key === 'number') {
      if (this.inArray(key)) return this.setElement(key, value);
    } else if (typeof key === 'string') {
      spendOnBytes(key.length);
      this.flags = 0;
      if (this.lazy !== null) this.getField(key);
    }
    this.setHashed(key, value);
  }

  /** Lua's raw `#`. */
  length(): number {
    const size = this.array.length;
    if (this.arrayCount === this.arrayEnd && this.arrayEnd < size) return this.arrayEnd;
    if (size > 0 && this.array[size - 1] === undefined) return bisectBorder(this, 0, size);
    let low = size;
    let high = size + 1;
    for (; this.getHashed(high) !== undefined; high *= 2) {
      if (high > Number.MAX_SAFE_INTEGER / 2) return bisectBorder(this, 0, this.firstGap());
      low = high;
    }
    return bisectBorder(this, low, high);
  }

  /** `n` if the keys are exactly 1 to `n` (0 for an empty table), and otherwise -1. */
  sequenceLength(): number {
    this.prepareTraversal();
    if (this.values.some((value) => value !== undefined)) return -1;
    return this.arrayCount === this.arrayEnd || this.firstGap() > this.arrayCount ? this.arrayCount : -1;
  }

  /** Visits the entries in the order of `pairs`: the list first, then the rest as it was added. */
  forEach(visit: (value: Exclude<Value, undefined>, key: Exclude<Value, undefined>) => void): void {
    for (let at = this.nextPosition(undefined); at >= 0; at = this.usedFrom(at + 1)) {
      visit(this.valueAt(at) as Exclude<Value, undefined>, this.keyAt(at) as Exclude<Value, undefined>);
    }
  }

  /** The position of the entry after `key`, or of the first for nil; -1 at the end, -2 for a foreign key. */
  nextPosition(key: Value): number {
    if (key === undefined || this.lazy !== null) this.prepareTraversal();
    if (key === undefined) return this.usedFrom(0);
    if (typeof key === 'number' && this.inArray(key)) return this.usedFrom(key);
    const found = this.layout.findVisited(key);
    return found < 0 || found >= this.values.length ? -2 : this.usedFrom(this.array.length + found + 1);
  }

  keyAt(position: number): Value {
    return position < this.array.length ? position + 1 : this.layout.visit(position - this.array.length);
  }

  valueAt(position: number): Value {
    return position < this.array.length ? this.array[position] : this.values[position - this.array.length];
  }

  /** Makes the array part hold at least the indices up to `size`. */
  growArray(size: number): void {
    if (size <= this.array.length) return;
    this.array = resized(this.array, size);
    for (let at = 0; at < this.values.length; at++) {
      const key = this.layout.keys[at];
      if (typeof key !== 'number' || !this.inArray(key)) continue;
      if (this.values[at] !== undefined) this.setElement(key, this.values[at]);
      this.values[at] = undefined;
    }
  }

  private inArray(index: number): boolean {
    return index > 0 && index <= this.array.length && (index | 0) === index;
  }

  private getHashed(key: Value): Value {
    const at = this.layout.find(key);
    return at >= 0 && at < this.values.length ? this.values[at] : undefined;
  }

  private takeField(lazy: LazyFields, name: LuaString): Value {
    const value = lazy.take(name);
    if (value !== undefined) this.setHashed(name, value);
    return value;
  }

  private setElement(index: number, value: Value): void {
    const wasUsed = this.array[index - 1] !== undefined;
    this.array[index - 1] = value;
    if (value === undefined) {
      if (wasUsed) this.arrayCount--;
      if (index === this.arrayEnd) this.arrayEnd--;
    } else if (!wasUsed) {
      this.arrayCount++;
      if (index > this.arrayEnd) this.arrayEnd = index;
    }
  }

  private setHashed(key: Value, value: Value): void {
    const at = this.layout.find(key);
    if (at >= 0 && at < this.values.length) {
      this.values[at] = value;
    } else if (value !== undefined) {
      if (this.values.length >= this.capacity) this.rehash(key);
      if (typeof key === 'number' && this.inArray(key)) this.setElement(key, value);
      else this.append(key, value);
    }
  }

  private append(key: Value, value: Value): void {
    this.watcher?.added(key);
    this.layout = this.layout.extend(this.values.length, key);
    if (this.values === EMPTY) this.values = [value];
    else this.values.push(value);
  }

  /** Makes room for `newKey` in one part or the other, and drops the removed keys. */
  private rehash(newKey: Value): void {
    spend(this.values.length);
    const indices = isIndex(newKey) ? [newKey] : [];
    for (let at = 0; at < this.values.length; at++) {
      const key = this.layout.keys[at];
      if (isIndex(key) && this.values[at] !== undefined) indices.push(key);
    }
    const hadRemovals = this.values.includes(undefined);
    // Counting a large array part again for each key that comes and goes would take quadratic time.
    const mayShrink = this.arrayCount < this.array.length && !hadRemovals;
    if (indices.length > 0 || mayShrink) this.resizeArray(indices);
    if (this.values.includes(undefined)) this.dropRemovedKeys();
    const needed = this.values.length + (isIndex(newKey) && this.inArray(newKey) ? 0 : 1);
    // Without spare room, adding and removing keys in turn would rehash every time.
    this.capacity = capacityFor(hadRemovals ? needed + (needed >> 2) : needed);
  }

  private resizeArray(indices: readonly number[]): void {
    const old = this.array;
    const dense = this.arrayCount === this.arrayEnd ? this.arrayCount : -1;
    const appends = dense === old.length && indices.length === 1 && indices[0] === dense + 1;
    const size = appends ? capacityFor(dense + 1) : bestArraySize(old, dense, indices);
    if (size >= old.length) return this.growArray(size);
    this.dropRemovedKeys();
    this.array = resized(old, size);
    this.arrayEnd = Math.min(this.arrayEnd, size);
    for (let at = size; at < old.length; at++) {
      if (old[at] === undefined) continue;
      this.arrayCount--;
      this.append(at + 1, old[at]);
    }
  }

  private dropRemovedKeys(): void {
    const values = this.values;
    const keys = this.layout.keys.filter((_, at) => values[at] !== undefined);
    this.layout = new Layout(keys, false);
    this.values = values.filter((value) => value !== undefined);
  }

  /** Takes every lazy field, and moves the tail of a list into the array part so that it comes in order. */
  private prepareTraversal(): void {
    if (this.lazy !== null) {
      for (const name of this.lazy.source.names()) this.getField(name);
      this.lazy = null;
    }
    if (this.arrayCount < this.array.length) return;
    const end = this.firstGap(this.array.length + 1) - 1;
    if (end > this.array.length) this.growArray(capacityFor(end));
  }

  private usedFrom(start: number): number {
    const size = this.array.length;
    let at = start;
    while (at < this.arrayEnd && this.array[at] === undefined) at++;
    if (at >= this.arrayEnd) {
      at = Math.max(at, size);
      while (at - size < this.values.length && this.values[at - size] === undefined) at++;
    }
    spendOnBytes((at - start) * 8);
    return at - size < this.values.length ? at : -1;
  }

  private firstGap(start: number = 1): number {
    let index = start;
    while (this.getIndex(index) !== undefined) index++;
    return index;
  }
}
