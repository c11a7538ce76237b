import { type LuaState, metafield, spend, Table, toLuaString, toText, type Value } from '../../lua';

const DEEPEST = 32;
const LONGEST_CHARACTER_BYTES = 4;
const KEYWORDS =
  'and break do else elseif end false for function goto if in local nil not or repeat return then true until while';
const NAME = new RegExp(`^(?!(?:${KEYWORDS.replaceAll(' ', '|')})$)[A-Za-z_]\\w*$`);

/** A value as text: what `tostring` gives, except that a table shows its contents in about `maxChars` at most. */
export function inspect(L: LuaState, value: Value, maxChars: number): string {
  if (!showsContents(L, value)) return toText(toLuaString(L, value));
  const inspection = new Inspection(L, maxChars);
  inspection.table(value);
  return inspection.text;
}

function showsContents(L: LuaState, value: Value): value is Table {
  return value instanceof Table && metafield(L, value, '__tostring') === undefined;
}

class Inspection {
  text = '';
  private readonly open: Table[] = [];

  constructor(
    private readonly L: LuaState,
    private readonly maxChars: number,
  ) {}

  table(table: Table): void {
    if (this.open.includes(table)) return this.write('<cycle>');
    if (this.open.length >= DEEPEST) return this.write('{...}');
    this.open.push(table);
    this.write('{');
    this.entries(table);
    this.write('}');
    this.open.pop();
  }

  private entries(table: Table): void {
    let key: Value;
    let listed = 0;
    for (let at = table.nextPosition(undefined); at >= 0; at = table.nextPosition(key)) {
      spend(1);
      if (key !== undefined) this.write(', ');
      if (this.text.length >= this.maxChars) return this.write('...');
      key = table.keyAt(at);
      const value = table.valueAt(at);
      if (key === listed + 1) listed++;
      else this.key(key);
      this.value(value);
    }
  }

  private key(key: Value): void {
    if (typeof key === 'string' && key.length < this.maxChars && NAME.test(key))
      return this.write(`${key} = `);
    this.write('[');
    this.value(key);
    this.write('] = ');
  }

  private value(value: Value): void {
    if (showsContents(this.L, value)) return this.table(value);
    const string = typeof value === 'string' ? value : toLuaString(this.L, value);
    const shown = toText(string.slice(0, this.maxChars * LONGEST_CHARACTER_BYTES));
    const text = shown.length > this.maxChars ? `${shown.slice(0, this.maxChars).toWellFormed()}...` : shown;
    this.write(typeof value === 'string' ? JSON.stringify(text) : text);
  }

  private write(text: string): void {
    this.text += text;
  }
}
