// The text of a kept value, which only a guest reads. It is a wire value, so a returned value can be kept as it was
// sent, with these additions. Stored values outlive a release: see spec/fixtures/store-format-1 before changing it.
//
// - `null` is `json.null` everywhere, and a number that ends in `.0` is a float.
// - A `float` mark holds infinity or NaN.
// - A `table` mark stands for a table that is shared, is deep, or has keys that JSON lacks. Those tables follow the
//   value, in the order of their numbers, each as `[isObject, length, key, value, key, value...]`.
import { float, type LuaString, spend, Table, toValidText, type Value, WholeFloat } from '../../lua';
import { MARK } from '../../sandbox/wire-value';
import type { Place, Step } from '../slips/place';
import { Decoder } from './decode';
import { refusal, WireEncoder } from './encode';
import { LimitExceeded, TABLE_BYTES } from './encoder';
import { Joiner } from './joiner';
import { NULL } from './null';
import { refuseType, type Unencodable } from './unencodable';

const DEEPEST_INLINE = 64;
/** Past this many holes for each entry, a table is no list, and its length is not worth any memory. */
const HOLES_KEPT = 64;

const METATABLE: Unencodable = {
  what: 'a table with a metatable',
  fix: 'keep plain data, and call setmetatable again on what kept returns',
};

/** Nothing if the text would pass `maxBytes`. What cannot be kept is a Lua error that gives the path. */
export function encodeKept(value: Value, maxBytes: number): LuaString | undefined {
  try {
    return new KeptEncoder(maxBytes, tablesToNumber(value, maxBytes)).document(value);
  } catch (thrown) {
    if (thrown instanceof LimitExceeded) return undefined;
    throw thrown;
  }
}

export function decodeKept(text: LuaString, place?: Place): Value {
  return new KeptDecoder(text, true).document(place);
}

/** Checks all that `root` leads to, and gives the tables that cannot be written in their place. */
function tablesToNumber(root: Value, maxBytes: number): Set<Table> {
  const holders = new Map<Table, Table | undefined>();
  const numbered = new Set<Table>();
  const visit = (value: Value, holder: Table | undefined): void => {
    spend(1);
    if (value instanceof Table && value.metatable === null) {
      if (holders.has(value)) numbered.add(value);
      else holders.set(value, holder);
      if (holders.size * TABLE_BYTES > maxBytes) throw new LimitExceeded('valueBytes');
    } else if (typeof value === 'function' || (typeof value === 'object' && !isScalar(value))) {
      const path: Value[] = [];
      for (let inner: Value = value, outer = holder; outer; inner = outer, outer = holders.get(outer))
        path.push(keyTo(inner, outer));
      throw refusal('keep', path.reverse(), value instanceof Table ? METATABLE : refuseType(value));
    }
  };
  visit(root, undefined);
  for (const table of holders.keys()) {
    const isList = table.sequenceLength() >= 0;
    table.forEach((value, key) => {
      if (!isList && (typeof key !== 'string' || toValidText(key) === undefined)) numbered.add(table);
      visit(key, table);
      visit(value, table);
    });
  }
  return numbered;
}

const isScalar = (value: Value): boolean => value instanceof WholeFloat || value === NULL;

function keyTo(inner: Value, table: Table): Value {
  let found: Value;
  table.forEach((value, key) => void (found ??= value === inner || key === inner ? key : undefined));
  return found;
}

class KeptEncoder extends WireEncoder {
  private readonly numbers = new Map<Table, number>();

  constructor(
    maxBytes: number,
    private readonly numbered: ReadonlySet<Table>,
  ) {
    super(maxBytes, Infinity);
  }

  document(root: Value): LuaString {
    const parts = new Joiner('\n');
    parts.add(this.value(root));
    for (const table of this.numbers.keys()) {
      const items = new Joiner(',');
      items.add(`${this.value(table.isObject)},${this.value(table.length())}`);
      table.forEach((value, key) => items.add(`${this.value(key)},${this.value(value)}`));
      parts.add(`[${items.join()}]`);
    }
    return parts.join();
  }

  override value(value: Value): LuaString {
    if (typeof value === 'number' && !Number.isFinite(value)) return this.mark('float', String(value));
    if (!(value instanceof Table) || (this.path.length < DEEPEST_INLINE && !this.numbered.has(value)))
      return super.value(value);
    if (!this.numbers.has(value)) this.numbers.set(value, this.numbers.size);
    return this.mark('table', this.numbers.get(value));
  }

  protected override wholeFloat(number: number): LuaString {
    return Object.is(number, -0) ? '-0.0' : super.wholeFloat(number);
  }

  private mark(kind: string, is: unknown): LuaString {
    const json = JSON.stringify({ [MARK]: kind, is });
    this.charge(json.length + 1);
    return json;
  }
}

class KeptDecoder extends Decoder {
  private readonly tables: Table[] = [];

  override document(place?: Place): Value {
    const root = this.value(0, place);
    for (const table of this.tables) {
      const parts = this.value(0) as Table;
      const [count, length] = [parts.length(), parts.getIndex(2) as number];
      table.isObject = parts.getIndex(1) === true;
      // In a list with holes, `#` depends on the room that the list has.
      if (length <= count * HOLES_KEPT) table.growArray(length);
      for (let at = 3; at < count; at += 2) table.set(parts.getIndex(at), parts.getIndex(at + 1));
    }
    return root;
  }

  protected override value(depth: number, outer?: Place, step?: Step): Value {
    const value = super.value(depth, outer, step);
    if (value === undefined) return this.text.startsWith('null', this.at - 4) ? NULL : undefined;
    return typeof value === 'number' && this.text.startsWith('.0', this.at - 2) ? float(value) : value;
  }

  protected override marked(mark: Table): Value {
    const [kind, is] = [mark.getField(MARK), mark.getField('is')];
    if (kind === 'table') return (this.tables[is as number] ??= new Table());
    return kind === 'float' ? Number(is) : super.marked(mark);
  }
}
