// Lua's 64-bit integer operations, for operands and results that a double holds exactly.
import { ScriptError } from '../hooks';

const MAX = Number.MAX_SAFE_INTEGER;
const TWO_32 = 2 ** 32;
const TWO_63 = 2 ** 63;

/** The error for an integer that real Lua could hold and a double cannot. */
export class IntegerRangeError extends ScriptError {
  constructor() {
    super(
      'integer overflow: integers are exact only within +/-(2^53 - 1) = 9007199254740991; ' +
        'use a float (such as x * 1.0) for an approximate value, or a string for an identifier',
    );
  }
}

/** Checks the result of an integer operation. One that had to be rounded is always out of range. */
export function exact(result: number): number {
  if (result > MAX || result < -MAX) throw new IntegerRangeError();
  // Adding zero turns -0 into 0.
  return result + 0;
}

/** The integer that a whole float converts to, or `false` where real Lua has none either. */
export function wholeToInteger(whole: number): number | false {
  return whole >= -TWO_63 && whole < TWO_63 ? exact(whole) : false;
}

/** The integer with the same low 64 bits. */
export function wrapToInteger(bits: bigint): number {
  return exact(Number(BigInt.asIntN(64, bits)));
}

/** `a % b` for a divisor other than zero. */
export function modulo(a: number, b: number): number {
  // Quicker than a remainder of doubles, and exact as long as the product cannot pass `a`.
  if (a >= 0 && b > 0) return a - Math.floor(a / b) * b;
  const rest = a % b;
  if (rest === 0) return 0;
  return rest < 0 === b < 0 ? rest : rest + b;
}

/** `a // b` for a divisor other than zero. Within 53 bits a quotient never rounds up to a whole number. */
export function floorDivide(a: number, b: number): number {
  return Math.floor(a / b) + 0;
}

const high = (value: number): number => Math.floor(value / TWO_32);
const join = (upper: number, lower: number): number => exact(upper * TWO_32 + (lower >>> 0));
const bothSmall = (a: number, b: number): boolean => (a | 0) === a && (b | 0) === b;

export function and(a: number, b: number): number {
  return bothSmall(a, b) ? a & b : join(high(a) & high(b), a & b);
}

export function or(a: number, b: number): number {
  return bothSmall(a, b) ? a | b : join(high(a) | high(b), a | b);
}

export function xor(a: number, b: number): number {
  return bothSmall(a, b) ? a ^ b : join(high(a) ^ high(b), a ^ b);
}

const POWERS_OF_TWO = Array.from({ length: 64 }, (_, bits) => Number(1n << BigInt(bits)));

/** A logical shift of 64 bits, to the right if `bits` is negative. */
export function shiftLeft(value: number, bits: number): number {
  const factor = POWERS_OF_TWO[Math.abs(bits)];
  if (factor === undefined) return 0;
  if (bits < 0 && value >= 0) return Math.floor(value / factor);
  if (bits >= 0 && Math.abs(value * factor) <= MAX) return value * factor;
  return wrapToInteger(BigInt.asUintN(64, BigInt(value)) << BigInt(bits));
}
