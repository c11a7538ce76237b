import { Opcode } from '../opcodes';
import { iterateInPlace } from '../runtime/loops';
import { BOOLEAN, FLOAT, INTEGER, NIL, TABLE } from '../values/value';
import { type Adaptation, type Edit, replace } from './adaptation';

const inInterpreter = (find: Edit['find'], put: Edit['put'], times?: number): Edit =>
  replace('lvm', find, put, times);

const isNumber = (slot: string): string => `(${slot}.type & 15) === ${FLOAT}`;
const assign = (slot: string, type: string | number, value: string): string =>
  `{ const content = ${value}, to = ${slot}; to.type = ${type}; to.value = content; }`;
const copy = (to: string, from: string): string =>
  `{ const from = ${from}; ${assign(to, 'from.type', 'from.value')} }`;

const COMPARISONS: Record<string, string> = { equalobj: '===', lessthan: '<', lessequal: '<=' };

/** V8 inlines only so much into one function, and the interpreter's loop is past that many times over. */
const inlinedByHand: readonly Edit[] = [
  inInterpreter(
    /luaV_(equalobj|lessthan|lessequal)\(L, RKB\(L, base, k, i\), RKC\(L, base, k, i\)\)/g,
    (_, name) =>
      `(left = RKB(L, base, k, i), right = RKC(L, base, k, i), ${isNumber('left')} && ${isNumber('right')}
        ? (left.value ${COMPARISONS[name]} right.value ? 1 : 0) : luaV_${name}(L, left, right))`,
    3,
  ),
  inInterpreter(
    /\bRK([BC])\(L, base, k, i\)/g,
    (_, field) => `(i.${field} > 255 ? k[i.${field} - 256] : L.stack[base + i.${field}])`,
    37,
  ),
  inInterpreter(/\bR([AB])\(L, base, i\)/g, (_, field) => `(base + i.${field})`, 10),
  inInterpreter(/(op[12])\.ttisinteger\(\)/g, (_, slot) => `${slot}.type === ${INTEGER}`, 10),
  inInterpreter(
    /= tonumber\((op[12])\)/g,
    (_, slot) => `= ${isNumber(slot)} ? ${slot}.value : tonumber(${slot})`,
    14,
  ),
  inInterpreter(
    /(L\.stack\[ra\])\.set(i|flt|b|h)value\((.*)\);/g,
    (_, slot, kind, value) =>
      assign(slot, { i: INTEGER, flt: FLOAT, b: BOOLEAN, h: TABLE }[kind] as number, value),
    23,
  ),
  inInterpreter(
    /lobject\.setobjs2s\(L, (ra[^,]*), (.*?)\);/g,
    (_, to, from) => copy(`L.stack[${to}]`, `L.stack[${from}]`),
    6,
  ),
  inInterpreter(/lobject\.setobj2s\(L, ra, (.*)\);/g, (_, from) => copy('L.stack[ra]', from), 3),
  inInterpreter(
    /(L\.stack\[ra\]|rb|op)\.l_isfalse\(\)/g,
    (_, slot) => `(${slot}.type === ${NIL} || (${slot}.type === ${BOOLEAN} && ${slot}.value === false))`,
    5,
  ),
];

export const quickDispatch: Adaptation = {
  reason: 'the interpreter spends much of its time on finding and checking the next thing to do',
  uses: { iterateInPlace },
  edits: [
    // V8 tries the cases of a switch one by one unless their labels are literals.
    inInterpreter(/case OP_(\w+):/g, (_, name) => `case ${Opcode[name as keyof typeof Opcode]}:`, 71),
    inInterpreter(/lua_assert\(.*\);/g, '', 10),
    // What depends on the frame alone is read once for each frame, outside a new inner loop.
    inInterpreter(
      'let i = ci.l_code[ci.l_savedpc++];',
      'const code = ci.l_code; for (;;) { let i = code[ci.l_savedpc++], left, right;',
    ),
    inInterpreter('throw Error("invalid opcode");', (last) => `${last} }`),
    inInterpreter('L.hookmask & (', (test) => `L.hookmask !== 0 && ${test}`),
    inInterpreter(
      /let cb = ra \+ 3;[^]*?L\.top = ci\.top;/g,
      (call) => `if (!iterateInPlace(L, ra, i.C)) { ${call} }`,
    ),
    // A field that starts as NaN makes V8 box every number that passes through it, and all computed from them.
    replace('lstate', '= NaN;', '= 0;', 9),
    replace('lparser', /(?<=[=:] )NaN/g, '0', 35),
    replace('llex', '= NaN;', '= 0;', 6),
    ...inlinedByHand,
  ],
};
