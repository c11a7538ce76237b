import fc from 'fast-check';
import { OVERFLOW, useLua } from './lua';

const { gives, run } = useLua();
const MAX = BigInt(Number.MAX_SAFE_INTEGER);

describe('integers within 53 bits are exact', () => {
  gives([
    ['local z = 0 return 1 / (z * -1), 1 / -z, 1 / (-4 % 2), 1 / (z // -3)', 'inf inf inf inf'],
    [
      'return ~0, ~2.0, -1 & 0xffffffffff, -256 | 1 << 40, -1 >> 11',
      '-1 -3 1099511627775 -256 9007199254740991',
    ],
    ['return 0xffffffffffffffff, 1 << 64, 2 << 63, -1 << 4', '-1 0 0 -16'],
    [
      'return -9007199254740991 % 9007199254740990, 9007199254740991 // -2',
      '9007199254740989 -4503599627370496',
    ],
    ['if false then return 9007199254740991 + 1, 1 << 60 end return "never run"', 'never run'],
    ['return 1e18, 2 ^ 53, 9007199254740993.0', '1e+18 9.007199254741e+15 9.007199254741e+15'],
    ['local n = 0 for i = -9007199254740991, -9007199254740985, 3 do n = n + 1 end return n', '3'],
    ['local n = 0 for i = 9007199254740990, 9007199254740991 do n = n + 1 end return n', '2'],
    ['for i = 1, math.huge do if i == 3 then return i end end', '3'],
    ['for i = 1, -math.huge do return i end return "empty"', 'empty'],
    ['return 1 | 1e100', 'error: s:1: number has no integer representation'],
    ['return 1 // 0', 'error: s:1: attempt to divide by zero'],
    ['return 1 % 0', "error: s:1: attempt to perform 'n%0'"],
  ]);
});

describe('an integer past 53 bits is an error that suggests a way out', () => {
  gives(
    [
      'return 9007199254740992',
      'return 100000000000000000000',
      'return 0x20000000000000',
      'return math.maxinteger + 1',
      'return 4294967296 * 4294967296',
      'return -1 >> 1',
      'return 2 ^ 53 | 0',
      'return "9007199254740993" + 0',
      'for i = math.maxinteger, math.huge do end',
      'return { [2 ^ 60] = true }',
      'return math.floor(1e18)',
      'return math.tointeger(2 ^ 53)',
      'return tonumber("9007199254740993")',
      'return tonumber("zzzzzzzzzzzz", 36)',
      'return ("%d"):format(1e18)',
      'return string.unpack("i8", "abcdefgh")',
    ].map((code) => [code, OVERFLOW]),
  );
});

describe('every operator', () => {
  const floorDivide = (a: bigint, b: bigint) => (a - (((a % b) + b) % b)) / b;
  const shift = (a: bigint, by: bigint) =>
    by >= 64n || by <= -64n ? 0n : BigInt.asIntN(64, BigInt.asUintN(64, a) << by);
  const OPERATORS: Record<string, (a: bigint, b: bigint) => bigint> = {
    '+': (a, b) => a + b,
    '-': (a, b) => a - b,
    '*': (a, b) => a * b,
    '//': floorDivide,
    '%': (a, b) => a - floorDivide(a, b) * b,
    '&': (a, b) => a & b,
    '|': (a, b) => a | b,
    '~': (a, b) => a ^ b,
    '<<': shift,
    '>>': (a, b) => shift(a, -b),
  };
  const nearPower = fc
    .tuple(fc.bigInt(0n, 53n), fc.bigInt(-2n, 2n), fc.constantFrom(1n, -1n))
    .map(([bits, offset, sign]) => sign * (2n ** bits + offset));
  const integer = fc
    .oneof(fc.bigInt(-MAX, MAX), fc.bigInt(-70n, 70n), nearPower)
    .filter((n) => n * n <= MAX * MAX);

  it.each(Object.keys(OPERATORS))(
    '%s gives the 64-bit result, and fails only out of range',
    async (operator) => {
      const pairs = fc.sample(fc.tuple(integer, integer.filter(Boolean)), { seed: 1, numRuns: 300 });
      const expected = pairs
        .map(([a, b]) => OPERATORS[operator](a, b))
        .map((result) => (result * result <= MAX * MAX ? `${result} ${result}` : 'range range'));
      const checks = pairs.map(
        ([a, b]) => `check(${a}, ${b}, function() return (${a}) ${operator} (${b}) end)`,
      );
      const got = await run(`local all = {}
      local function show(ok, result) return ok and result or result:find("2^53", 1, true) and "range" end
      local function check(a, b, folded)
        all[#all + 1] = show(pcall(function() return a ${operator} b end)) .. " " .. show(pcall(folded))
      end
      ${checks.join('\n')}
      return table.concat(all, ",")`);
      expect(got.split(',')).toEqual(expected);
    },
  );
});
