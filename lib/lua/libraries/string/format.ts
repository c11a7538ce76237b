import {
  and,
  argument,
  argumentCount,
  badArgument,
  exactIntegerArgument,
  isInteger,
  type LuaState,
  type LuaString,
  MIN_INTEGER,
  numberArgument,
  push,
  raise,
  reserveString,
  spend,
  spendOnBytes,
  stringArgument,
  toLuaString,
  typeName,
} from '../../index';
import { StringBuilder } from '../string-builder';
import { type Conversion, formatFloat, formatInteger, pad } from './format-number';

const MOST_FLAGS = 5;
const HEXADECIMAL: Conversion = { flags: '', width: 0, precision: undefined, letter: 'a' };

const isDigit = (code: number): boolean => code >= 48 && code <= 57;

/** Reads the conversions of a format string. */
class FormatReader {
  at: number = 0;

  constructor(
    private readonly L: LuaState,
    private readonly format: LuaString,
  ) {}

  conversion(): Conversion {
    const format = this.format;
    const start = this.at;
    while (this.at < format.length && '-+ #0'.includes(format.charAt(this.at))) {
      if (++this.at - start > MOST_FLAGS) raise(this.L, 'invalid format (repeated flags)');
    }
    const flags = format.slice(start, this.at);
    const width = this.number();
    let precision: number | undefined;
    if (format[this.at] === '.') {
      this.at++;
      precision = this.number();
    }
    return { flags, width, precision, letter: format.charAt(this.at++) };
  }

  private number(): number {
    let value = 0;
    for (let digits = 1; isDigit(this.format.charCodeAt(this.at)); digits++) {
      if (digits > 2) raise(this.L, 'invalid format (width or precision too long)');
      value = value * 10 + this.format.charCodeAt(this.at++) - 48;
    }
    return value;
  }
}

/** A string as a literal that Lua reads back. */
function quoted(string: LuaString): LuaString {
  const result = new StringBuilder();
  let copied = 0;
  spendOnBytes(string.length);
  for (const { 0: special, index } of string.matchAll(/[^ !#-[\]-~\x80-\xff]/g)) {
    const digits = isDigit(string.charCodeAt(index + 1)) ? 3 : 1;
    const escape = '"\\\n'.includes(special) ? special : String(special.charCodeAt(0)).padStart(digits, '0');
    result.add(`${string.slice(copied, index)}\\${escape}`);
    copied = index + 1;
  }
  return `"${result.finish()}${string.slice(copied)}"`;
}

function literal(L: LuaState, position: number): LuaString {
  const value = argument(L, position);
  if (typeof value === 'string') return quoted(value);
  // In decimal this would be read as a negated float.
  if (value === MIN_INTEGER) return '0x8000000000000000';
  const type = typeName(value);
  if (type === 'number' && !isInteger(value)) {
    return formatFloat(numberArgument(L, position), HEXADECIMAL);
  }
  if (type === 'number' || type === 'nil' || type === 'boolean') return toLuaString(L, value);
  return badArgument(L, position, 'value has no literal form');
}

function formatString(L: LuaState, position: number, conversion: Conversion): LuaString {
  const string = toLuaString(L, argument(L, position));
  const { flags, width, precision } = conversion;
  if (flags === '' && width === 0 && precision === undefined) return string;
  spendOnBytes(string.length);
  if (string.includes('\0')) badArgument(L, position, 'string contains zeros');
  return pad(string.slice(0, precision), conversion);
}

function convert(L: LuaState, position: number, conversion: Conversion): LuaString {
  const letter = conversion.letter;
  if (letter === 's') return formatString(L, position, conversion);
  if (letter === 'q') return literal(L, position);
  if (letter === 'c')
    return pad(String.fromCharCode(Number(and(exactIntegerArgument(L, position), 0xff))), conversion);
  if (letter !== '') {
    if ('diuoxX'.includes(letter)) return formatInteger(exactIntegerArgument(L, position), conversion);
    if ('feEgGaA'.includes(letter)) return formatFloat(numberArgument(L, position), conversion);
  }
  const shown = letter >= ' ' && letter <= '~' ? letter : `<\\${letter.charCodeAt(0) || 0}>`;
  return raise(L, `invalid option '%${shown}' to 'format'`);
}

export function format(L: LuaState): number {
  const template = stringArgument(L, 1);
  const count = argumentCount(L);
  const reader = new FormatReader(L, template);
  let result = '';
  let position = 1;
  for (let mark = template.indexOf('%'); mark >= 0; mark = template.indexOf('%', reader.at)) {
    spend(4);
    if (template[mark + 1] === '%') {
      result += template.slice(reader.at, mark + 1);
      reader.at = mark + 2;
      continue;
    }
    if (++position > count) badArgument(L, position, 'no value');
    result += template.slice(reader.at, mark);
    reader.at = mark + 1;
    result += convert(L, position, reader.conversion());
  }
  result += template.slice(reader.at);
  // Until now the result is only a tree of its pieces.
  reserveString(result.length);
  return push(L, result);
}
