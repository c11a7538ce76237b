// Lua's 64-bit integer operations. Each works on doubles, and turns to `bigint` only where they would round.

/** A `number` within ±(2^53 - 1) and a `bigint` beyond, so that each integer has one form and `===` works. */
export type Integer = number | bigint;

const MAX = Number.MAX_SAFE_INTEGER;
const LONG_MAX = BigInt(MAX);
const LONG_MIN = -LONG_MAX;
const TWO_32 = 2 ** 32;
const TWO_63 = 2 ** 63;

export const MAX_INTEGER = 2n ** 63n - 1n;
export const MIN_INTEGER = -(2n ** 63n);

/** A result that had to be rounded is never within this range. */
const isSafe = (result: number): boolean => result <= MAX && result >= -MAX;

/** The integer that a whole float converts to, or `false` where real Lua has none either. */
export function wholeToInteger(whole: number): Integer | false {
  // Adding zero turns -0 into 0.
  if (isSafe(whole)) return whole + 0;
  return whole >= -TWO_63 && whole < TWO_63 && BigInt(whole);
}

/** The integer with the same low 64 bits. */
export function wrapToInteger(bits: bigint): Integer {
  const wrapped = BigInt.asIntN(64, bits);
  return wrapped > LONG_MAX || wrapped < LONG_MIN ? wrapped : Number(wrapped);
}

export function plus(a: Integer, b: Integer): Integer {
  if (typeof a === 'number' && typeof b === 'number' && isSafe(a + b)) return a + b;
  return wrapToInteger(BigInt(a) + BigInt(b));
}

export function minus(a: Integer, b: Integer): Integer {
  if (typeof a === 'number' && typeof b === 'number' && isSafe(a - b)) return a - b;
  return wrapToInteger(BigInt(a) - BigInt(b));
}

export function times(a: Integer, b: Integer): Integer {
  if (typeof a === 'number' && typeof b === 'number' && isSafe(a * b)) return a * b + 0;
  return wrapToInteger(BigInt(a) * BigInt(b));
}

/** `a % b` for a divisor other than zero. */
export function modulo(a: Integer, b: Integer): Integer {
  if (typeof a !== 'number' || typeof b !== 'number') return wrapToInteger(longModulo(BigInt(a), BigInt(b)));
  // Quicker than a remainder of doubles, and exact as long as the product cannot pass `a`.
  if (a >= 0 && b > 0) return a - Math.floor(a / b) * b;
  const rest = a % b;
  if (rest === 0) return 0;
  return rest < 0 === b < 0 ? rest : rest + b;
}

function longModulo(a: bigint, b: bigint): bigint {
  const rest = a % b;
  return rest === 0n || rest < 0n === b < 0n ? rest : rest + b;
}

/** `a // b` for a divisor other than zero. Within 53 bits a quotient never rounds up to a whole number. */
export function floorDivide(a: Integer, b: Integer): Integer {
  if (typeof a === 'number' && typeof b === 'number') return Math.floor(a / b) + 0;
  return wrapToInteger((BigInt(a) - longModulo(BigInt(a), BigInt(b))) / BigInt(b));
}

const high = (value: number): number => Math.floor(value / TWO_32);
const join = (upper: number, lower: number): Integer =>
  wholeToInteger(upper * TWO_32 + (lower >>> 0)) as Integer;
const bothSmall = (a: number, b: number): boolean => (a | 0) === a && (b | 0) === b;

export function and(a: Integer, b: Integer): Integer {
  if (typeof a !== 'number' || typeof b !== 'number') return wrapToInteger(BigInt(a) & BigInt(b));
  return bothSmall(a, b) ? a & b : join(high(a) & high(b), a & b);
}

export function or(a: Integer, b: Integer): Integer {
  if (typeof a !== 'number' || typeof b !== 'number') return wrapToInteger(BigInt(a) | BigInt(b));
  return bothSmall(a, b) ? a | b : join(high(a) | high(b), a | b);
}

export function xor(a: Integer, b: Integer): Integer {
  if (typeof a !== 'number' || typeof b !== 'number') return wrapToInteger(BigInt(a) ^ BigInt(b));
  return bothSmall(a, b) ? a ^ b : join(high(a) ^ high(b), a ^ b);
}

const POWERS_OF_TWO = Array.from({ length: 64 }, (_, bits) => Number(1n << BigInt(bits)));

/** A logical shift of 64 bits, to the right if `bits` is negative. */
export function shiftLeft(value: Integer, bits: Integer): Integer {
  const factor = typeof bits === 'number' ? POWERS_OF_TWO[Math.abs(bits)] : undefined;
  if (factor === undefined) return 0;
  if (typeof value === 'number') {
    if (bits < 0 && value >= 0) return Math.floor(value / factor);
    if (bits >= 0 && isSafe(value * factor)) return value * factor;
  }
  return wrapToInteger(BigInt.asUintN(64, BigInt(value)) << BigInt(bits));
}
