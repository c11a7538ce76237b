// What compiled code does with the value that one instruction gives. This decides only whether a note is due.
import { type CodePosition, type Instruction, Opcode, type Prototype, read } from '../../lua';

const FIRST_CONSTANT = 256;
const LOOKED_AHEAD = 300;
const LEFT_OPERAND = 6;

const SETS_NO_REGISTER = new Set([
  Opcode.SETTABUP,
  Opcode.SETUPVAL,
  Opcode.SETTABLE,
  Opcode.JMP,
  Opcode.EQ,
  Opcode.LT,
  Opcode.LE,
  Opcode.TEST,
  Opcode.RETURN,
  Opcode.SETLIST,
  Opcode.EXTRAARG,
]);

/** The positions of the instructions that follow, up to the first that puts another value in the register. */
export function whileHeld({ prototype: { code }, index }: CodePosition): number[] {
  const register = code[index]?.A as number;
  const positions: number[] = [];
  for (let at = index + 1; at < Math.min(code.length, index + LOOKED_AHEAD); at++) {
    const { opcode, A } = code[at] as Instruction;
    positions.push(at);
    if (opcode === Opcode.CALL ? A <= register : A === register && !SETS_NO_REGISTER.has(opcode)) break;
  }
  return positions;
}

/**
 * `tested` says that the script is ready for nil, or that the value goes where we cannot follow it. `defaulted` is
 * for `x.a or 0` and `x.a or {}`, where nil looks like an empty answer. `redundant` is for `x.a or x`.
 */
export type Use = 'tested' | 'defaulted' | 'redundant' | 'taken';

export function useOf(position: CodePosition): Use {
  const { prototype, index } = position;
  const { code } = prototype;
  const { A: register, B: table } = code[index] as Instruction;
  for (const at of whileHeld(position)) {
    const { opcode, A, B, C } = code[at] as Instruction;
    if ((opcode === Opcode.TEST && A === register) || (opcode === Opcode.TESTSET && B === register)) {
      const last = code[(endOfOr(prototype, at) ?? 0) - 1];
      if (last?.opcode === Opcode.MOVE && last.B === table) return 'redundant';
      const isZero = last?.opcode === Opcode.LOADK && constantOf(prototype, FIRST_CONSTANT + last.Bx) === 0;
      return isZero || last?.opcode === Opcode.NEWTABLE ? 'defaulted' : 'tested';
    }
    const isNil = (operand: number): boolean =>
      operand >= FIRST_CONSTANT && constantOf(prototype, operand) === undefined;
    if (opcode === Opcode.EQ && (B === register ? isNil(C) : C === register && isNil(B))) return 'tested';
    if (opcode === Opcode.NOT && B === register) return 'tested';
    if (opcode === Opcode.SETUPVAL ? A === register : opcode === Opcode.SETTABUP && C === register)
      return 'tested';
  }

  const callee = code.slice(Math.max(0, index - 4), index).findLast(({ A }) => A === register - 1);
  const asksType = callee?.opcode === Opcode.GETTABUP && constantOf(prototype, callee.C) === 'type';
  return register < localsAt(prototype, index) || asksType ? 'tested' : 'taken';
}

/** Where a local that holds the value gets another, as in `local a = t.a if a == nil then a = t.b end`. */
export function replacementOf(position: CodePosition): number | undefined {
  const { prototype, index } = position;
  const [register, at = index] = [prototype.code[index]?.A as number, whileHeld(position).at(-1)];
  const { opcode, A } = prototype.code[at] as Instruction;
  const isSet = at > index && A === register && !SETS_NO_REGISTER.has(opcode);
  return isSet &&
    whileHeld(position)
      .slice(1)
      .every((each) => register < localsAt(prototype, each))
    ? at
    : undefined;
}

/** As in `if r.ok == false` and `if r.status == "error"`, which guard against a failure that did not happen. */
export function asksForFailure({ prototype, index }: CodePosition, key: unknown): boolean {
  const next = prototype.code[index + 1];
  const value = next?.opcode === Opcode.EQ ? constantOf(prototype, next.C) : undefined;
  return key === 'status' ? value === 'error' : (key === 'ok' || key === 'success') && value === false;
}

const localsAt = ({ locvars }: Prototype, at: number): number =>
  locvars.filter(({ startpc, endpc }) => startpc <= at && at < endpc).length;

/** Whether a length only steers the script, as in `if #x > 0` and `for i = 1, #x`. */
export function onlySteers(position: CodePosition): boolean {
  const { code } = position.prototype;
  const { opcode: own, A: register } = code[position.index] as Instruction;
  if (own !== Opcode.LEN) return true;
  return whileHeld(position).some((at) => {
    const { opcode, A, B, C } = code[at] as Instruction;
    if (opcode === Opcode.FORPREP) return A + 1 === register;
    return [Opcode.EQ, Opcode.LT, Opcode.LE].includes(opcode) && (B === register || C === register);
  });
}

/** The stretches of code in which one operand of `or` stands in for another, if they hold the position. */
export function alternativesAround({ prototype, index }: CodePosition): [start: number, end: number][] {
  const { code, lineinfo } = prototype;
  const stretches: [number, number][] = [];
  for (let at = Math.max(0, index - LOOKED_AHEAD); at <= index + LEFT_OPERAND; at++) {
    const end = endOfOr(prototype, at);
    // An `or` further on has the position in its left operand only if that began in no higher register.
    const isLater =
      at > index + 1 && (Number(code[at]?.A) > Number(code[index]?.A) || lineinfo[at] !== lineinfo[index]);
    if (end !== undefined && index < end && !isLater) stretches.push([at > index ? at : at - 1, end]);
  }
  return stretches;
}

/** Where an `or` ends that tests its left side at `at`, and whose value is kept. In a condition, it ends in a jump. */
function endOfOr({ code }: Prototype, at: number): number | undefined {
  const [test, jump] = [code[at], code[at + 1]];
  if ((test?.opcode !== Opcode.TEST && test?.opcode !== Opcode.TESTSET) || test.C !== 1 || !jump)
    return undefined;
  const end = at + 2 + jump.sBx;
  const last = code[end - 1];
  return end > at + 2 && last?.A === test.A && !SETS_NO_REGISTER.has(last.opcode) ? end : undefined;
}

function constantOf({ k }: Prototype, operand: number): unknown {
  const constant = k[operand - FIRST_CONSTANT];
  return constant && read(constant);
}

export const isConstant = (operand: number): boolean => operand >= FIRST_CONSTANT;
