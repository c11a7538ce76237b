import { useLua } from '../lua';

const { gives, run } = useLua();

describe('the math library', () => {
  gives([
    ['return math.floor(-0.0), math.ceil(-0.5), math.floor(1e100), math.modf(-3.5)', '0 0 1e+100 -3 -0.5'],
    ['return math.fmod(-6, 2), math.fmod(-6.0, 2), math.fmod(5, -3), math.ult(1, -1)', '0 -0.0 2 true'],
    [
      'return math.max(1, 2.0, 2), math.min(1.0, 1), math.abs(-0.0), math.type(1), math.type("1")',
      '2.0 1.0 0.0 integer nil',
    ],
    [
      'return math.log(1e15, 10), math.log(2 ^ 29, 2), math.log(27, 3), math.pow(2, 8), math.frexp(48)',
      '15.0 29.0 3.0 256.0 0.75 6',
    ],
    [
      'return ("%a %a %a"):format(math.exp(1), math.log(1.7), math.log(0.3, 10))',
      '0x1.5bf0a8b145769p+1 0x1.0fae81914a991p-1 -0x1.0bb6c34d81502p-1',
    ],
    [
      'return ("%a %a %a"):format(math.sin(math.pi), math.cos(100), math.tan(1e6))',
      '0x1.1a62633145c07p-53 0x1.b981dbf665fdfp-1 -0x1.7e9768ab734cp-2',
    ],
    [
      'return ("%a %a %a"):format(math.asin(0.7), math.acos(0.5), math.atan(3, -7))',
      '0x1.8d00e692afd95p-1 0x1.0c152382d7366p+0 0x1.5e4c36ca0118ap+1',
    ],
    ['return math.random(2, 1)', "error: s:1: bad argument #1 to 'random' (interval is empty)"],
  ]);
});

describe('math.random', () => {
  const DRAW = 'return math.random(1 << 50), math.random()';

  it('differs between evaluations, even after one that set a seed', async () => {
    const draws = new Set<string>();
    for (let round = 0; round < 3; round++) {
      await run('math.randomseed(1)');
      draws.add(await run(DRAW));
    }
    expect(draws.size).toBe(3);
  });

  it('repeats for the same seed only', async () => {
    const seeded = (seed: number) => run(`math.randomseed(${seed}) ${DRAW}`);
    expect(await seeded(7)).toBe(await seeded(7));
    expect(await seeded(7)).not.toBe(await seeded(8));
  });

  it.each([
    'math.random(10)',
    'math.random(-5, 4) + 6',
    'math.floor(math.random() * 10) + 1',
    'math.random(0, 6e15) // 600000000000001 + 1',
    'math.random(-9e15, 9e15 - 1) // 1800000000000000 + 6',
    '(function() math.randomseed(i) return math.random(10) end)()',
  ])('spreads %s evenly', async (bucket) => {
    const chiSquared = await run(`math.randomseed(1)
      local counts, sum = { 0, 0, 0, 0, 0, 0, 0, 0, 0, 0 }, 0
      for i = 1, 10000 do local b = ${bucket} counts[b] = counts[b] + 1 end
      for _, count in ipairs(counts) do sum = sum + (count - 1000) ^ 2 / 1000 end
      return sum`);
    // The 99.9th percentile for nine degrees of freedom.
    expect(Number(chiSquared)).toBeLessThan(27.9);
  });
});
