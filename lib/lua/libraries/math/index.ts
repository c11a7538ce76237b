import {
  anyArgument,
  argument,
  argumentCount,
  badArgument,
  decimalLogarithm,
  exactIntegerArgument,
  exponential,
  float,
  integerOf,
  isInteger,
  lessThan,
  logarithm,
  type LuaState,
  MAX_INTEGER,
  MIN_INTEGER,
  minus,
  type NativeFunction,
  numberArgument,
  power,
  push,
  scaleByTwo,
  typeName,
  type Value,
  wholeToInteger,
  wrapToInteger,
} from '../../index';
import { arcCosine, arcSine, arcTangent, cosine, sine, tangent } from './angles';
import { random, randomseed } from './random';

/** C passes a NaN on with its sign, where V8 makes a new one. */
function ofFloat(compute: (x: number) => number): NativeFunction {
  return (L) => {
    const x = numberArgument(L, 1);
    return push(L, Number.isNaN(x) ? x : float(compute(x)));
  };
}

/** Rounds the first argument, to an integer wherever real Lua has one for the result. */
function pushRounded(L: LuaState, round: (x: number) => number): number {
  const x = argument(L, 1);
  if (isInteger(x)) return push(L, x);
  const whole = round(numberArgument(L, 1));
  const integer = wholeToInteger(whole);
  return push(L, integer === false ? whole : integer);
}

function abs(L: LuaState): number {
  const x = argument(L, 1);
  if (isInteger(x)) return push(L, x < 0 ? minus(0, x) : x);
  return push(L, float(Math.abs(numberArgument(L, 1))));
}

function fmod(L: LuaState): number {
  const [a, b] = [argument(L, 1), argument(L, 2)];
  const divisor = numberArgument(L, 2);
  if (!isInteger(a) || !isInteger(b)) return push(L, float(numberArgument(L, 1) % divisor));
  if (b === 0) return badArgument(L, 2, 'zero');
  return push(L, typeof a === 'number' ? a % divisor : wrapToInteger(a % BigInt(b)));
}

function modf(L: LuaState): number {
  const x = numberArgument(L, 1);
  const whole = Math.trunc(x);
  return pushRounded(L, Math.trunc) + push(L, float(x === whole ? 0 : x - whole));
}

function log(L: LuaState): number {
  const x = numberArgument(L, 1);
  if (argument(L, 2) === undefined) return push(L, float(logarithm(x)));
  const base = numberArgument(L, 2);
  if (base === 2) return push(L, float(logarithm(x, true)));
  return push(L, float(base === 10 ? decimalLogarithm(x) : logarithm(x) / logarithm(base)));
}

function atan(L: LuaState): number {
  const y = numberArgument(L, 1);
  return push(L, float(arcTangent(y, argument(L, 2) === undefined ? 1 : numberArgument(L, 2))));
}

function extreme(L: LuaState, beats: (challenger: Value, best: Value) => boolean): number {
  let best = anyArgument(L, 1);
  for (let position = 2; position <= argumentCount(L); position++) {
    if (beats(argument(L, position), best)) best = argument(L, position);
  }
  return push(L, best);
}

function type(L: LuaState): number {
  const value = anyArgument(L, 1);
  if (typeName(value) !== 'number') return push(L, undefined);
  return push(L, isInteger(value) ? 'integer' : 'float');
}

function ult(L: LuaState): number {
  const a = exactIntegerArgument(L, 1);
  const b = exactIntegerArgument(L, 2);
  return push(L, a < 0 === b < 0 ? a < b : b < 0);
}

function frexp(L: LuaState): number {
  const x = numberArgument(L, 1);
  if (x === 0 || !Number.isFinite(x)) return push(L, float(x)) + push(L, 0);
  const estimate = Math.round(Math.log2(Math.abs(x)));
  const exponent = Math.abs(scaleByTwo(x, -estimate)) < 1 ? estimate : estimate + 1;
  return push(L, scaleByTwo(x, -exponent)) + push(L, exponent);
}

/** What Lua 5.3 keeps from 5.2 in its usual build. Scripts written from memory still use these. */
const deprecated: Record<string, NativeFunction> = {
  atan2: atan,
  cosh: ofFloat(Math.cosh),
  frexp,
  ldexp: (L) =>
    push(
      L,
      float(scaleByTwo(numberArgument(L, 1), Number(BigInt.asIntN(32, BigInt(exactIntegerArgument(L, 2)))))),
    ),
  log10: ofFloat(decimalLogarithm),
  pow: (L) => push(L, float(power(numberArgument(L, 1), numberArgument(L, 2)))),
  sinh: ofFloat(Math.sinh),
  tanh: ofFloat(Math.tanh),
};

export const mathFields: Record<string, Value> = {
  abs,
  acos: ofFloat(arcCosine),
  asin: ofFloat(arcSine),
  atan,
  ceil: (L) => pushRounded(L, Math.ceil),
  cos: ofFloat(cosine),
  deg: ofFloat((x) => x * (180 / Math.PI)),
  exp: ofFloat(exponential),
  floor: (L) => pushRounded(L, Math.floor),
  fmod,
  huge: Infinity,
  log,
  max: (L) => extreme(L, (challenger, best) => lessThan(L, best, challenger)),
  maxinteger: MAX_INTEGER,
  min: (L) => extreme(L, (challenger, best) => lessThan(L, challenger, best)),
  mininteger: MIN_INTEGER,
  modf,
  pi: Math.PI,
  rad: ofFloat((x) => x * (Math.PI / 180)),
  random,
  randomseed,
  sin: ofFloat(sine),
  sqrt: ofFloat(Math.sqrt),
  tan: ofFloat(tangent),
  tointeger: (L) => push(L, integerOf(anyArgument(L, 1))),
  type,
  ult,
  ...deprecated,
};
