import { type LuaString, reserveString, spend, Table, toValidText, type Value, WholeFloat } from '../../lua';
import { Joiner } from './joiner';
import { NULL } from './null';
import { CYCLE, refuseKeys, refuseNumber, refuseType, type Unencodable } from './unencodable';

export type ValueLimit = 'valueBytes' | 'valueDepth';

/** A table costs the server far more than its two brackets, and its size says so. */
export const TABLE_BYTES = 16;
/** A table of this size is remembered, so that shared references cost a look-up and not another walk. */
const REMEMBERED_BYTES = 1024;
/** Rows repeat a few keys. */
const REMEMBERED_NAMES = 256;
const ESCAPED_AT_ONCE = 64 * 1024;
// eslint-disable-next-line no-control-regex -- JSON escapes the control characters.
const NOT_PLAIN = /["\\\x00-\x1f\x80-\xff]/;

export class LimitExceeded {
  constructor(readonly limit: ValueLimit) {}
}

/** Writes a value as JSON in UTF-8, with raw access only, so no code of the script runs meanwhile. */
export abstract class Encoder {
  /** What has been written so far, as `valueBytes` counts it. */
  size = 0;
  /** The key being visited in each of the open tables. */
  protected readonly path: Value[] = [];
  private readonly open: Table[] = [];
  private remembered: Map<Table, { json: LuaString; size: number; height: number }> | undefined;
  private readonly names = new Map<LuaString, LuaString>();
  private deepest = 0;

  constructor(
    private readonly maxBytes: number,
    private readonly maxDepth: number,
  ) {}

  protected abstract nil(): LuaString;
  protected abstract wholeFloat(number: number): LuaString;
  protected abstract longInteger(value: bigint): LuaString;
  protected abstract key(key: LuaString): LuaString;
  protected abstract binary(bytes: LuaString): LuaString;
  protected abstract refuse(reason: Unencodable): LuaString;

  value(value: Value): LuaString {
    spend(1);
    if (typeof value === 'string') return this.string(value) ?? this.binary(value);
    if (value instanceof Table) return this.table(value);
    const json = this.scalar(value);
    this.charge(json.length + 1);
    return json;
  }

  private scalar(value: Value): LuaString {
    if (typeof value === 'number') {
      if (!Number.isFinite(value)) return this.refuse(refuseNumber(value));
      // Written out in full, a huge float would pose as an exact integer.
      return Math.abs(value) > Number.MAX_SAFE_INTEGER ? value.toExponential() : String(value);
    }
    if (typeof value === 'boolean') return String(value);
    if (typeof value === 'bigint') return this.longInteger(value);
    if (value instanceof WholeFloat) return this.wholeFloat(value.value);
    if (value === undefined) return this.nil();
    return value === NULL ? 'null' : this.refuse(refuseType(value));
  }

  /** Undefined if the string is not UTF-8. */
  private string(string: LuaString): LuaString | undefined {
    this.charge(string.length + 3);
    reserveString(string.length);
    if (!NOT_PLAIN.test(string)) return `"${string}"`;
    if (toValidText(string) === undefined) return undefined;
    // Escapes can make a string six times as long, so it is escaped in pieces, and each is charged to the limits.
    let json = '';
    for (let at = 0; at < string.length; at += ESCAPED_AT_ONCE) {
      const piece = string.slice(at, at + ESCAPED_AT_ONCE);
      const escaped = JSON.stringify(piece).slice(1, -1);
      this.charge(escaped.length - piece.length);
      reserveString(escaped.length);
      json += escaped;
    }
    return `"${json}"`;
  }

  /** A key with its colon, or undefined if it is not UTF-8. */
  private name(key: LuaString): LuaString | undefined {
    const known = this.names.get(key);
    if (known !== undefined) {
      this.charge(known.length);
      return known;
    }
    const quoted = this.string(this.key(key));
    if (quoted === undefined) return undefined;
    const name = `${quoted}:`;
    if (this.names.size < REMEMBERED_NAMES) this.names.set(key, name);
    return name;
  }

  private table(table: Table): LuaString {
    const depth = this.open.length;
    const known = this.remembered?.get(table);
    if (known) {
      this.reach(depth + known.height);
      this.charge(known.size);
      return known.json;
    }
    if (this.open.includes(table)) return this.refuseTable(CYCLE);

    const { size: sizeBefore, deepest: deepestBefore } = this;
    this.deepest = 0;
    this.reach(depth + 1);
    this.charge(TABLE_BYTES);
    this.open.push(table);
    this.path.push(undefined);
    const contents = this.contents(table, depth);
    this.open.pop();
    this.path.pop();
    const json = contents ?? this.refuseTable(refuseKeys(table));
    const size = this.size - sizeBefore;
    if (size >= REMEMBERED_BYTES)
      (this.remembered ??= new Map()).set(table, { json, size, height: this.deepest - depth });
    this.deepest = Math.max(this.deepest, deepestBefore);
    return json;
  }

  /** Undefined if the keys suit neither a list nor an object. */
  private contents(table: Table, depth: number): LuaString | undefined {
    const length = table.sequenceLength();
    if (length === 0) return table.isObject ? '{}' : '[]';
    const sizeBefore = this.size;
    const items = new Joiner(',');
    for (let index = 1; index <= length; index++) {
      this.path[depth] = index;
      items.add(this.value(table.getIndex(index)));
    }
    if (length < 0 && !this.fields(table, depth, items)) return undefined;
    reserveString(this.size - sizeBefore);
    return length > 0 ? `[${items.join()}]` : `{${items.join()}}`;
  }

  /** Tells whether every key is text. */
  private fields(table: Table, depth: number, items: Joiner): boolean {
    let isValid = true;
    table.forEach((value, key) => {
      const name = isValid && typeof key === 'string' ? this.name(key) : undefined;
      isValid = name !== undefined;
      this.path[depth] = key;
      if (isValid) items.add(name + this.value(value));
    });
    return isValid;
  }

  private refuseTable(reason: Unencodable): LuaString {
    const json = this.refuse(reason);
    this.charge(json.length + 1);
    return json;
  }

  protected charge(bytes: number): void {
    this.size += bytes;
    if (this.size > this.maxBytes) throw new LimitExceeded('valueBytes');
  }

  private reach(depth: number): void {
    if (depth > this.maxDepth) throw new LimitExceeded('valueDepth');
    if (depth > this.deepest) this.deepest = depth;
  }
}
