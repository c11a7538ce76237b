import { fromText, type LuaString, ScriptError, toBytes, toText, typeName, type Value } from '../../lua';
import { escapeKey, MARK } from '../../sandbox/wire-value';
import { JSON_DEPTH } from './decode';
import { Encoder, LimitExceeded, type ValueLimit } from './encoder';
import { BINARY, type Unencodable } from './unencodable';

const PATH_STEPS_SHOWN = 12;
const PADDED_BYTES = 1024;

/** The JSON list of these values as wire values, in UTF-8, or the limit that they are past. */
export function encodeWire(
  values: readonly Value[],
  limits: Readonly<Record<ValueLimit, number>>,
): LuaString | { readonly exceeded: ValueLimit } {
  const encoder = new WireEncoder(limits.valueBytes, limits.valueDepth);
  try {
    const json = `[${values.map((value) => encoder.value(value)).join(',')}]`;
    // The server makes room for a value by the size of its frame, so spaces stand for the weight of its tables.
    return encoder.size > PADDED_BYTES ? json.padEnd(encoder.size) : json;
  } catch (thrown) {
    if (thrown instanceof LimitExceeded) return { exceeded: thrown.limit };
    throw thrown;
  }
}

/** Compact JSON in UTF-8. What JSON cannot say is a Lua error that starts with `caller` and gives the path. */
export function encodeJson(value: Value, caller: string, quotesLongIntegers = false): LuaString {
  try {
    return new JsonEncoder(caller, quotesLongIntegers).value(value);
  } catch (thrown) {
    if (!(thrown instanceof LimitExceeded)) throw thrown;
    throw new ScriptError(`${caller}: the value is nested too deeply: the depth limit is ${JSON_DEPTH}`);
  }
}

export class WireEncoder extends Encoder {
  /** The server reads the same number either way, but a value that it keeps comes back with its floats. */
  protected wholeFloat(number: number): LuaString {
    return `${number}.0`;
  }

  protected nil(): LuaString {
    return JSON.stringify({ [MARK]: 'nil' });
  }

  protected longInteger(value: bigint): LuaString {
    return JSON.stringify({ [MARK]: 'integer', digits: String(value) });
  }

  protected key(key: LuaString): LuaString {
    return escapeKey(key);
  }

  protected binary(bytes: LuaString): LuaString {
    const envelope = JSON.stringify({ [MARK]: 'bytes', base64: '' });
    this.charge(envelope.length);
    return `${envelope.slice(0, -2)}${toBytes(bytes).toString('base64')}"}`;
  }

  protected refuse(reason: Unencodable): LuaString {
    return fromText(JSON.stringify({ [MARK]: 'refused', ...reason }));
  }
}

class JsonEncoder extends Encoder {
  constructor(
    private readonly caller: string,
    private readonly quotesLongIntegers: boolean,
  ) {
    super(Infinity, JSON_DEPTH);
  }

  protected nil(): LuaString {
    return 'null';
  }

  protected longInteger(value: bigint): LuaString {
    return this.quotesLongIntegers ? `"${value}"` : String(value);
  }

  protected key(key: LuaString): LuaString {
    return key;
  }

  protected wholeFloat(number: number): LuaString {
    return String(number);
  }

  protected binary(): never {
    return this.refuse(BINARY);
  }

  protected refuse(reason: Unencodable): never {
    throw refusal(this.caller, this.path, reason);
  }
}

/** The error of `caller` for what lies at the end of these keys. */
export function refusal(caller: string, keys: readonly Value[], { what, fix }: Unencodable): ScriptError {
  const steps = keys.slice(0, PATH_STEPS_SHOWN).map(pathStep);
  const path = `value${steps.join('')}${keys.length > steps.length ? '...' : ''}`;
  return new ScriptError(fromText(`${caller}: ${path} is ${what}${fix ? `; ${fix}` : ''}`));
}

function pathStep(key: Value): string {
  if (typeof key === 'object' || typeof key === 'function') return `[a ${typeName(key)}]`;
  if (typeof key !== 'string') return `[${key}]`;
  const name = toText(key.slice(0, 40));
  return /^[A-Za-z_]\w*$/.test(name) ? `.${name}` : `[${JSON.stringify(name)}]`;
}
