import { ScriptError, spend } from '../hooks';
import { ldebug, type LuaState, type Slot } from '../internals';
import { floorDivide, type Integer, modulo, plus, wholeToInteger } from '../values/integers';
import { parseNumber } from '../values/numerals';
import { fromBytes, toBytes } from '../values/strings';
import { FLOAT, INTEGER, STRING, write } from '../values/value';
import { copy, slotAt } from './stack';

/** The number in a slot, or the one that its string spells, or else `false`. */
function toExactNumber(slot: Slot): number | bigint | false {
  if (slot.type === FLOAT || slot.type === INTEGER) return slot.value as number | bigint;
  const parsed = slot.type === STRING ? parseNumber(slot.value as string) : undefined;
  return typeof parsed === 'object' ? parsed.value : (parsed ?? false);
}

/** The nearest double, for arithmetic on floats and for fengari's libraries, which take only positions. */
export function rounded(number: number | bigint | false): number | false {
  return typeof number === 'bigint' ? Number(number) : number;
}

/** Like {@link toExactNumber}, as a float. */
export function toNumber(slot: Slot): number | false {
  return rounded(toExactNumber(slot));
}

/** Like {@link toExactNumber}, for a number with an integer's value. */
export function toInteger(slot: Slot): Integer | false {
  if (slot.type === INTEGER) return slot.value as Integer;
  const number = toExactNumber(slot);
  return typeof number === 'number' ? Number.isInteger(number) && wholeToInteger(number) : number;
}

/** Refuses an integer of the stack API that may have been rounded, since that API has only doubles. */
export function unrounded(integer: number): number {
  if (!(Math.abs(integer) > Number.MAX_SAFE_INTEGER)) return integer;
  throw new ScriptError(
    'this function holds integers as JavaScript numbers, exact only within +/-(2^53 - 1)',
  );
}

/** Reads a numeral into `result`. Gives its length plus one, or 0 if it is none, as the C API does. */
export function readNumeral(bytes: Uint8Array, result: Slot): number {
  const number = parseNumber(fromBytes(bytes));
  if (number === undefined) return 0;
  write(result, number);
  return bytes.length + 1;
}

export function integerDivide(L: LuaState, a: Integer, b: Integer): Integer {
  if (b === 0) ldebug.luaG_runerror(L, toBytes('attempt to divide by zero'));
  return floorDivide(a, b);
}

export function integerModulo(L: LuaState, a: Integer, b: Integer): Integer {
  if (b === 0) ldebug.luaG_runerror(L, toBytes("attempt to perform 'n%%0'"));
  return modulo(a, b);
}

/** Compares signs, since a product of the two can underflow. */
export function floatModulo(_L: LuaState, a: number, b: number): number {
  const rest = a % b;
  return rest !== 0 && rest < 0 !== b < 0 ? rest + b : rest;
}

/** Checks one of a loop's three numbers, and leaves it in its slot. */
function loopNumber(L: LuaState, slot: Slot, type: number, role: string): number | bigint {
  const number = type === INTEGER ? toExactNumber(slot) : toNumber(slot);
  if (number === false) return ldebug.luaG_runerror(L, toBytes(`'for' ${role} must be a number`));
  slot.type = type;
  return (slot.value = number);
}

/**
 * Starts a numeric loop, whose counter, limit, step and variable stand from `index` on, and says whether
 * its body runs. An integer loop's limit can stay a float, since JavaScript compares the two exactly.
 */
export function startLoop(L: LuaState, index: number): boolean {
  const counter = slotAt(L, index);
  const type = counter.type === INTEGER && slotAt(L, index + 2).type === INTEGER ? INTEGER : FLOAT;
  const limit = loopNumber(L, slotAt(L, index + 1), type, 'limit');
  const step = loopNumber(L, slotAt(L, index + 2), type, 'step');
  const start = loopNumber(L, counter, type, 'initial value');
  if (step === 0) ldebug.luaG_runerror(L, toBytes("'for' step is zero"));
  copy(slotAt(L, index + 3), counter);
  return step > 0 ? start <= limit : limit <= start;
}

/** Advances a numeric loop, and says whether its body runs again. As in Lua 5.4, it never wraps around. */
export function continueLoop(L: LuaState, index: number): boolean {
  const counter = slotAt(L, index);
  const limit = slotAt(L, index + 1).value as number | bigint;
  const step = slotAt(L, index + 2).value as number | bigint;
  const next =
    counter.type === INTEGER
      ? plus(counter.value as Integer, step)
      : (counter.value as number) + (step as number);
  if (!(step > 0 ? next <= limit : limit <= next)) return false;
  if (counter.type === INTEGER && next < (counter.value as Integer) === step > 0) return false;
  const variable = slotAt(L, index + 3);
  variable.type = counter.type;
  counter.value = variable.value = next;
  spend(1);
  return true;
}
