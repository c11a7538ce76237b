import { escapeKey, MARK } from '../../sandbox/wire-value';
import {
  fromText,
  type LuaString,
  reserveString,
  ScriptError,
  spend,
  Table,
  toBytes,
  toText,
  toValidText,
  type Value,
  WholeFloat,
} from '../fengari';
import { JSON_DEPTH } from './decode';
import { NULL } from './null';
import { BINARY, CYCLE, type Refusal, refuseKeys, refuseNumber, refuseType } from './refusal';

type ValueLimit = 'valueBytes' | 'valueDepth';

/** A table costs the server far more than its two brackets, and its size says so. */
const TABLE_BYTES = 16;
/** A table of this size is remembered, so that shared references cost a look-up and not another walk. */
const REMEMBERED_BYTES = 1024;
const ESCAPED_AT_ONCE = 64 * 1024;
const PATH_STEPS_SHOWN = 12;
// eslint-disable-next-line no-control-regex -- JSON escapes the control characters.
const NOT_PLAIN = /["\\\x00-\x1f\x80-\xff]/;

/** The JSON list of these values as wire values, in UTF-8, or the limit that they are past. */
export function encodeWire(
  values: readonly Value[],
  limits: Readonly<Record<ValueLimit, number>>,
): LuaString | { readonly exceeded: ValueLimit } {
  const encoder = new WireEncoder(limits.valueBytes, limits.valueDepth);
  try {
    return `[${values.map((value) => encoder.value(value)).join(',')}]`;
  } catch (thrown) {
    if (thrown instanceof LimitExceeded) return { exceeded: thrown.limit };
    throw thrown;
  }
}

/** Compact JSON in UTF-8. What JSON cannot say is a Lua error that starts with `caller` and gives the path. */
export function encodeJson(value: Value, caller: string): LuaString {
  try {
    return new JsonEncoder(caller).value(value);
  } catch (thrown) {
    if (!(thrown instanceof LimitExceeded)) throw thrown;
    throw new ScriptError(`${caller}: the value is nested too deeply: the depth limit is ${JSON_DEPTH}`);
  }
}

class LimitExceeded {
  constructor(readonly limit: ValueLimit) {}
}

/** Walks a value with raw access only, so no code of the script runs meanwhile. */
abstract class Encoder {
  /** The key being visited in each of the open tables. */
  protected readonly path: Value[] = [];
  private readonly open: Table[] = [];
  private remembered: Map<Table, { json: LuaString; size: number; height: number }> | undefined;
  private size = 0;
  private deepest = 0;

  constructor(
    private readonly maxBytes: number,
    private readonly maxDepth: number,
  ) {}

  protected abstract nil(): LuaString;
  protected abstract key(key: LuaString): LuaString;
  protected abstract binary(bytes: LuaString): LuaString;
  protected abstract refuse(refusal: Refusal): LuaString;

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
    if (value instanceof WholeFloat) return String(value.value);
    if (value === undefined) return this.nil();
    return value === NULL ? 'null' : this.refuse(refuseType(value));
  }

  /** Undefined if the string is not UTF-8. */
  private string(string: LuaString): LuaString | undefined {
    this.charge(string.length + 3);
    reserveString(string.length);
    if (!NOT_PLAIN.test(string)) return `"${string}"`;
    if (toValidText(string) === undefined) return undefined;
    // Escapes can make a string six times as long, so it is done in pieces, under the eyes of the limits.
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
    const parts: LuaString[] = [];
    for (let index = 1; index <= length; index++) {
      this.path[depth] = index;
      parts.push(this.value(table.getIndex(index)));
    }
    let isValid = true;
    if (length < 0) {
      table.forEach((value, key) => {
        const name = isValid && typeof key === 'string' ? this.string(this.key(key)) : undefined;
        if (name === undefined) return void (isValid = false);
        this.path[depth] = key;
        parts.push(`${name}:${this.value(value)}`);
      });
    }
    if (!isValid) return undefined;
    reserveString(this.size - sizeBefore);
    return length > 0 ? `[${parts.join(',')}]` : `{${parts.join(',')}}`;
  }

  private refuseTable(refusal: Refusal): LuaString {
    const json = this.refuse(refusal);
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

class WireEncoder extends Encoder {
  protected nil(): LuaString {
    return JSON.stringify({ [MARK]: 'nil' });
  }

  protected key(key: LuaString): LuaString {
    return escapeKey(key);
  }

  protected binary(bytes: LuaString): LuaString {
    const envelope = JSON.stringify({ [MARK]: 'bytes', base64: '' });
    this.charge(envelope.length);
    return `${envelope.slice(0, -2)}${toBytes(bytes).toString('base64')}"}`;
  }

  protected refuse(refusal: Refusal): LuaString {
    return fromText(JSON.stringify({ [MARK]: 'refused', ...refusal }));
  }
}

class JsonEncoder extends Encoder {
  constructor(private readonly caller: string) {
    super(Infinity, JSON_DEPTH);
  }

  protected nil(): LuaString {
    return 'null';
  }

  protected key(key: LuaString): LuaString {
    return key;
  }

  protected binary(): never {
    return this.refuse(BINARY);
  }

  protected refuse({ what, fix }: Refusal): never {
    const steps = this.path.slice(0, PATH_STEPS_SHOWN).map(pathStep);
    const path = `value${steps.join('')}${this.path.length > steps.length ? '...' : ''}`;
    throw new ScriptError(fromText(`${this.caller}: ${path} is ${what}${fix ? `; ${fix}` : ''}`));
  }
}

function pathStep(key: Value): string {
  if (typeof key !== 'string') return `[${key as number}]`;
  const name = toText(key.slice(0, 40));
  return /^[A-Za-z_]\w*$/.test(name) ? `.${name}` : `[${JSON.stringify(name)}]`;
}
