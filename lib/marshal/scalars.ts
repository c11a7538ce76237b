import { types } from 'node:util';
import type { ValueType } from '../catalog/model';
import { isMark, MARK, type WireValue } from '../sandbox/wire-value';
import { namesImpossibleDay } from './dates';

/** A value that is not of its type. The hint says what the type alone does not. */
export class Refusal {
  constructor(readonly hint?: string) {}
}

const WRONG_TYPE = new Refusal();

/** Parsing digits takes more than linear time, and no identifier or amount is this long. */
const MOST_DIGITS = 4096;
const DIGITS = new RegExp(`^[+-]?\\d{1,${MOST_DIGITS}}$`);

const ISO_DATE =
  /^((?:\d{4}|[+-]\d{6})-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:[.,]\d+)?)?) ?(?:(Z)|([+-]\d\d)(?::?(\d\d))?)?)?$/i;

/** Gives what a handler takes, or a refusal. What a transform has already built is accepted as well. */
export function readScalar(type: ValueType, value: unknown): unknown {
  switch (type.kind) {
    case 'string':
      return typeof value === 'string' && value.isWellFormed() ? value : WRONG_TYPE;
    case 'date':
      if (typeof value === 'string') return readDate(value);
      return types.isDate(value) && !Number.isNaN(value.getTime()) ? value : WRONG_TYPE;
    case 'bytes':
      if (typeof value === 'string') return Buffer.from(value);
      if (types.isUint8Array(value)) return value;
      return bytesOf(value) ?? WRONG_TYPE;
    case 'bigint':
      return readBigInt(value);
    default:
      return checkPrimitive(type, value);
  }
}

/** Gives what a script gets, or a refusal. */
export function writeScalar(type: ValueType, value: unknown): WireValue | Refusal {
  switch (type.kind) {
    case 'string':
      return typeof value === 'string' ? value.toWellFormed() : WRONG_TYPE;
    case 'date': {
      const date = readScalar(type, value);
      if (date instanceof Refusal) return date;
      return typeof value === 'string' ? value : (date as Date).toISOString();
    }
    case 'bytes': {
      if (!types.isUint8Array(value)) return WRONG_TYPE;
      const base64 = Buffer.from(value.buffer, value.byteOffset, value.byteLength).toString('base64');
      return { [MARK]: 'bytes', base64 };
    }
    case 'bigint': {
      const number = readBigInt(value);
      return number instanceof Refusal ? number : String(number);
    }
    default:
      return checkPrimitive(type, value);
  }
}

export function bytesOf(value: unknown): Buffer | undefined {
  if (!isMark(value) || value[MARK] !== 'bytes' || typeof value.base64 !== 'string') return undefined;
  return Buffer.from(value.base64, 'base64');
}

function checkPrimitive(type: ValueType, value: unknown): string | number | boolean | Refusal {
  switch (type.kind) {
    case 'integer':
      // Adding 0 turns the float -0.0 into the integer 0.
      if (Number.isSafeInteger(value)) return (value as number) + 0;
      return Number.isInteger(value) ? new Refusal('integers are exact only within ±(2^53 - 1)') : WRONG_TYPE;
    case 'number':
      return Number.isFinite(value) ? (value as number) : WRONG_TYPE;
    case 'boolean':
      return typeof value === 'boolean' ? value : WRONG_TYPE;
    case 'enum':
      return type.values[type.values.indexOf(value as string)] ?? WRONG_TYPE;
    default:
      return WRONG_TYPE;
  }
}

function readBigInt(value: unknown): bigint | Refusal {
  if (typeof value === 'bigint') return value;
  if (Number.isSafeInteger(value)) return BigInt(value as number);
  if (typeof value !== 'string') return WRONG_TYPE;
  if (DIGITS.test(value)) return BigInt(value);
  return value.length > MOST_DIGITS ? new Refusal(`the most is ${MOST_DIGITS} digits`) : WRONG_TYPE;
}

/** `Date` alone would read "May 3", roll 30 February over, and put a time without a zone in the server's. */
function readDate(text: string): Date | Refusal {
  const match = ISO_DATE.exec(text);
  if (match === null) return WRONG_TYPE;
  const [, day, time, utc, hours, minutes = '00'] = match;
  if (namesImpossibleDay(text)) return new Refusal('there is no such day');
  if (time !== undefined && utc === undefined && hours === undefined) {
    return new Refusal('the time has no zone: add Z for UTC, or an offset such as +02:00');
  }
  const zone = hours === undefined ? 'Z' : `${hours}:${minutes}`;
  const date = new Date(`${day}T${time?.replace(',', '.') ?? '00:00'}${zone}`);
  return Number.isNaN(date.getTime()) ? new Refusal('there is no such time') : date;
}
