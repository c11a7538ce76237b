import { spend } from '../hooks';
import { ldebug, type LuaState, type Slot } from '../internals';
import { exact, floorDivide, IntegerRangeError, modulo, wholeToInteger } from '../values/integers';
import { parseNumber } from '../values/numerals';
import { fromBytes, toBytes } from '../values/strings';
import { FLOAT, INTEGER, STRING, type WholeFloat, write } from '../values/value';
import { slotAt } from './stack';

const bare = (number: number | WholeFloat): number => (typeof number === 'number' ? number : number.value);

/** The number in a slot, or the one that its string spells, or else `false`. */
export function toNumber(slot: Slot): number | false {
  if (slot.type === FLOAT || slot.type === INTEGER) return slot.value as number;
  const parsed = slot.type === STRING ? parseNumber(slot.value as string) : undefined;
  return parsed === undefined ? false : bare(parsed);
}

/** Like {@link toNumber}, for a number with an integer's value. */
export function toInteger(slot: Slot): number | false {
  if (slot.type === INTEGER) return slot.value as number;
  const number = toNumber(slot);
  return number !== false && Number.isInteger(number) && wholeToInteger(number);
}

/** Reads a numeral into `result`. Gives its length plus one, or 0 if it is none, as the C API does. */
export function readNumeral(bytes: Uint8Array, result: Slot): number {
  const number = parseNumber(fromBytes(bytes));
  if (number === undefined) return 0;
  write(result, number);
  return bytes.length + 1;
}

/** Why a literal cannot be used, or `null`. Even one that real Lua would round to a float is refused. */
export function literalProblem(bytes: Uint8Array): Uint8Array | null {
  const numeral = fromBytes(bytes);
  try {
    if (/^\d+$/.test(numeral)) exact(Number(numeral));
    else parseNumber(numeral);
    return null;
  } catch (error) {
    if (error instanceof IntegerRangeError) return toBytes(error.message);
    throw error;
  }
}

/** Runs the compiler's constant folding. An overflow is left for run time, which may never come. */
export function unlessOverflow(fold: () => boolean): boolean {
  try {
    return fold();
  } catch (error) {
    if (error instanceof IntegerRangeError) return false;
    throw error;
  }
}

export function integerDivide(L: LuaState, a: number, b: number): number {
  if (b === 0) ldebug.luaG_runerror(L, toBytes('attempt to divide by zero'));
  return floorDivide(a, b);
}

export function integerModulo(L: LuaState, a: number, b: number): number {
  if (b === 0) ldebug.luaG_runerror(L, toBytes("attempt to perform 'n%%0'"));
  return modulo(a, b);
}

/** Compares signs, since a product of the two can underflow. */
export function floatModulo(_L: LuaState, a: number, b: number): number {
  const rest = a % b;
  return rest !== 0 && rest < 0 !== b < 0 ? rest + b : rest;
}

function loopNumber(L: LuaState, slot: Slot, role: string): number {
  const number = toNumber(slot);
  return number === false ? ldebug.luaG_runerror(L, toBytes(`'for' ${role} must be a number`)) : number;
}

/**
 * Starts a numeric loop, whose counter, limit, step and variable stand from `index` on, and says whether
 * its body runs. The limit is not clipped, so that a loop which passes 2^53 fails instead of ending.
 */
export function startLoop(L: LuaState, index: number): boolean {
  const counter = slotAt(L, index);
  const type = counter.type === INTEGER && slotAt(L, index + 2).type === INTEGER ? INTEGER : FLOAT;
  const limit = loopNumber(L, slotAt(L, index + 1), 'limit');
  const step = loopNumber(L, slotAt(L, index + 2), 'step');
  const start = loopNumber(L, counter, 'initial value');
  if (step === 0) ldebug.luaG_runerror(L, toBytes("'for' step is zero"));
  const variable = slotAt(L, index + 3);
  counter.type = variable.type = type;
  counter.value = variable.value = start;
  setNumber(slotAt(L, index + 1), limit);
  setNumber(slotAt(L, index + 2), step);
  return step > 0 ? start <= limit : limit <= start;
}

function setNumber(slot: Slot, number: number): void {
  slot.type = FLOAT;
  slot.value = number;
}

/** Advances a numeric loop, and says whether its body runs again. */
export function continueLoop(L: LuaState, index: number): boolean {
  const counter = slotAt(L, index);
  const limit = slotAt(L, index + 1).value as number;
  const step = slotAt(L, index + 2).value as number;
  const next = (counter.value as number) + step;
  if (!(step > 0 ? next <= limit : limit <= next)) return false;
  if (counter.type === INTEGER) exact(next);
  const variable = slotAt(L, index + 3);
  variable.type = counter.type;
  counter.value = variable.value = next;
  spend(1);
  return true;
}
