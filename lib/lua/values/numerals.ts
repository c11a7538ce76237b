import { spendOnBytes } from '../hooks';
import { divideToEven } from './float-text';
import { MAX_INTEGER, MIN_INTEGER, wrapToInteger } from './integers';
import { scaleByTwo } from './powers';
import type { LuaString } from './strings';
import { float, type WholeFloat } from './value';

const DECIMAL_INTEGER = /^[+-]?\d+$/;
const DECIMAL_FLOAT = /^[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?$/i;
const HEXADECIMAL = /^([+-]?)0x(?=\.?[\da-f])([\da-f]*)(?:\.([\da-f]*))?(?:p([+-]?\d+))?$/i;

const isSpace = (code: number): boolean => code === 32 || (code >= 9 && code <= 13);

/** Removes what C calls white space. JavaScript's `trim` would take the byte 0xA0 too. */
export function trimSpace(string: LuaString): LuaString {
  let start = 0;
  let end = string.length;
  while (start < end && isSpace(string.charCodeAt(start))) start++;
  while (end > start && isSpace(string.charCodeAt(end - 1))) end--;
  return string.slice(start, end);
}

/** What does not fit in 64 bits is a float. */
function decimalInteger(numeral: string): number | bigint {
  const value = Number(numeral);
  if (Number.isSafeInteger(value) || Math.abs(value) > 2 ** 63) return value + 0;
  const exact = BigInt(numeral);
  return exact >= MIN_INTEGER && exact <= MAX_INTEGER ? exact : value;
}

/** The nearest double to `digits * 2 ^ exponent`. */
function hexadecimalFloat(digits: string, exponent: number): number {
  const mantissa = BigInt(`0x0${digits}`);
  const length = mantissa.toString(2).length;
  if (mantissa === 0n || length + exponent < -1075) return 0;
  const dropped = Math.max(length - 53, -1074 - exponent, 0);
  const rounded = Number(divideToEven(mantissa, 1n << BigInt(dropped)));
  return scaleByTwo(rounded, exponent + dropped);
}

/** The number that a string spells, as Lua's `tonumber` reads it, or nil. */
export function parseNumber(string: LuaString): number | bigint | WholeFloat | undefined {
  spendOnBytes(string.length * 8);
  const numeral = trimSpace(string);
  if (DECIMAL_INTEGER.test(numeral)) return decimalInteger(numeral);
  if (DECIMAL_FLOAT.test(numeral)) return float(Number(numeral));
  const parts = HEXADECIMAL.exec(numeral);
  if (parts === null) return undefined;
  const [, sign, whole = '', fraction, exponent] = parts;
  if (fraction === undefined && exponent === undefined) {
    const magnitude = BigInt(`0x${whole.slice(-16)}`);
    return wrapToInteger(sign === '-' ? -magnitude : magnitude);
  }
  const scale = Math.min(Number(exponent ?? 0), 2 ** 40) - 4 * (fraction?.length ?? 0);
  const magnitude = hexadecimalFloat(whole + (fraction ?? ''), scale);
  return float(sign === '-' ? -magnitude : magnitude);
}
