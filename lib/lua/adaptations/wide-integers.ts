import { type Adaptation, redefine, reimplement, replace } from './adaptation';

const BITWISE: Record<string, string> = { '&': 'bitAnd', '|': 'bitOr', '^': 'bitXor' };
const bitwiseCall = (_match: string, left: string, operator: string, right: string): string =>
  `${BITWISE[operator]}(${left}, ${right})`;

export const wideIntegers: Adaptation = {
  reason: 'integers have 32 bits and wrap silently, where they must be exact to 53 bits or fail',
  uses: [
    'toNumber',
    'toInteger',
    'readNumeral',
    'literalProblem',
    'unlessOverflow',
    'integerDivide',
    'integerModulo',
    'startLoop',
    'continueLoop',
    'exact',
    'wholeToInteger',
    'shiftLeft',
    'bitAnd',
    'bitOr',
    'bitXor',
  ],
  edits: [
    replace('luaconf', '= 2147483647', '= Number.MAX_SAFE_INTEGER'),
    replace('luaconf', '= -2147483648', '= Number.MIN_SAFE_INTEGER'),
    redefine('luaconf', 'lua_numbertointeger', 'wholeToInteger'),

    // The interpreter.
    replace('lvm', /\((op1\.value [+-] op2\.value|-op\.value)\)\|0/g, (_, sum) => `exact(${sum})`, 3),
    replace('lvm', /(numberop1) ([&|^]) (numberop2)/g, bitwiseCall, 3),
    replace('lvm', /if \(op\.ttisinteger\(\)\) {(?=\s+\S+~op\.value)/g, 'if (toInteger(op) !== false) {'),
    replace('lvm', '~op.value', 'exact(-1 - toInteger(op))'),
    redefine('lvm', 'luaV_imul', '(a, b) => exact(a * b)'),
    redefine('lvm', 'luaV_div', 'integerDivide'),
    redefine('lvm', 'luaV_mod', 'integerModulo'),
    redefine('lvm', 'luaV_shiftl', 'shiftLeft'),
    redefine('lvm', 'tointeger', 'toInteger'),
    redefine('lvm', 'tonumber', 'toNumber'),
    reimplement('OP_FORPREP', 'if (!startLoop(L, ra)) ci.l_savedpc += i.sBx + 1;'),
    reimplement('OP_FORLOOP', 'if (continueLoop(L, ra)) ci.l_savedpc += i.sBx;'),

    // Literals, constant folding and lua_arith.
    redefine('lobject', 'luaO_str2num', 'readNumeral'),
    replace('lobject', /\((v1 [+-] v2|0 - v1)\)\|0/g, (_, sum) => `exact(${sum})`, 3),
    replace('lobject', /\((v1) ([&|^]) (v2)\)/g, bitwiseCall, 3),
    replace('lobject', '(~0 ^ v1)', 'exact(-1 - v1)'),
    replace(
      'llex',
      'let obj = new lobject.TValue();',
      (declaration) => `const problem = literalProblem(luaZ_buffer(ls.buff));
    if (problem) lexerror(ls, problem, TK_INT);
    ${declaration}`,
    ),
    replace('lcode', /constfolding\([^()]*\)/g, (fold) => `unlessOverflow(() => ${fold})`, 2),

    // The stack API.
    replace('lapi', 'typeof n === "number" && (n|0) === n', 'Number.isInteger(n) && exact(n) === n'),
    replace('lapi', 'TValue(LUA_TNUMINT, n)', 'TValue(LUA_TNUMINT, n + 0)', 3),
  ],
};
