import { types } from 'node:util';
import type { ValueType } from '../catalog/model';
import { isMark, longIntegerOf, type Mark, MARK } from '../sandbox/wire-value';
import { dateHint, parseIsoDate } from './dates';
import { INEXACT_INTEGER, LONG_INTEGER } from './problems';

/** A value that is not of its type. The hint says what the type alone does not. */
export class InvalidScalar {
  constructor(readonly hint?: string) {}
}

type Bytes = Extract<Mark, { base64: string }>;

/** Each empty `Buffer` would have a store of its own, which takes a hundred times its JSON. */
const NO_BYTES = Buffer.alloc(0);

const WRONG_TYPE = new InvalidScalar();

/** Parsing digits takes more than linear time, and no identifier or amount is this long. */
const MOST_DIGITS = 4096;
const DIGITS = new RegExp(`^[+-]?\\d{1,${MOST_DIGITS}}$`);

/** Gives what a handler takes, or a refusal. What a transform has already built is accepted as well. */
export function readScalar(type: ValueType, value: unknown): unknown {
  switch (type.kind) {
    case 'string':
      return typeof value === 'string' && value.isWellFormed() ? value : WRONG_TYPE;
    case 'date':
      if (typeof value === 'string') return parseIsoDate(value) ?? new InvalidScalar(dateHint(value));
      return types.isDate(value) && !Number.isNaN(value.getTime()) ? value : WRONG_TYPE;
    case 'bytes':
      if (typeof value === 'string') return value === '' ? NO_BYTES : Buffer.from(value);
      if (types.isUint8Array(value)) return value;
      return bytesOf(value) ?? WRONG_TYPE;
    case 'bigint':
      return longIntegerOf(value) ?? readBigInt(value);
    case 'integer':
    case 'number':
      return longIntegerOf(value) === undefined
        ? checkPrimitive(type, value)
        : new InvalidScalar(LONG_INTEGER);
    default:
      return checkPrimitive(type, value);
  }
}

/** Gives what a script gets, or a refusal. */
export function writeScalar(
  type: ValueType,
  value: unknown,
): string | number | boolean | Bytes | InvalidScalar {
  switch (type.kind) {
    case 'string':
      return typeof value === 'string' ? value : WRONG_TYPE;
    case 'date': {
      const date = readScalar(type, value);
      if (date instanceof InvalidScalar) return date;
      return typeof value === 'string' ? value : (date as Date).toISOString();
    }
    case 'bytes': {
      if (!types.isUint8Array(value)) return WRONG_TYPE;
      const base64 = Buffer.from(value.buffer, value.byteOffset, value.byteLength).toString('base64');
      return { [MARK]: 'bytes', base64 };
    }
    case 'bigint': {
      const number = readBigInt(value);
      return number instanceof InvalidScalar ? number : String(number);
    }
    default:
      return checkPrimitive(type, value);
  }
}

export function bytesOf(value: unknown): Buffer | undefined {
  if (!isMark(value) || value[MARK] !== 'bytes' || typeof value.base64 !== 'string') return undefined;
  return Buffer.from(value.base64, 'base64');
}

function checkPrimitive(type: ValueType, value: unknown): string | number | boolean | InvalidScalar {
  switch (type.kind) {
    case 'integer':
      // Adding 0 turns the float -0.0 into the integer 0.
      if (Number.isSafeInteger(value)) return (value as number) + 0;
      return Number.isInteger(value) ? new InvalidScalar(INEXACT_INTEGER) : WRONG_TYPE;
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

function readBigInt(value: unknown): bigint | InvalidScalar {
  if (typeof value === 'bigint') return value;
  if (Number.isSafeInteger(value)) return BigInt(value as number);
  if (typeof value !== 'string') return WRONG_TYPE;
  if (DIGITS.test(value)) return BigInt(value);
  return value.length > MOST_DIGITS ? new InvalidScalar(`the most is ${MOST_DIGITS} digits`) : WRONG_TYPE;
}
