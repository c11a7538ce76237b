import fc from 'fast-check';
import { escapeKey, MARK } from '../../lib/sandbox/wire-value';
import { createPool, runIn, start } from '../sandbox/pool-driver';

const pool = createPool({ limits: { valueBytes: 100_000, valueDepth: 8 } });
afterAll(() => pool.close());

const valuesOf = async (code: string) => (await runIn(pool, code)).outcome.values;

/** Runs `code` with `value` as the reply to `hang()`. */
async function given(value: any, code: string) {
  const { run, heard, hanging, ended } = start(pool, `local value = hang() ${code}`);
  await hanging;
  run.reply(heard.calls[0].id, { value: [JSON.stringify(value)] });
  return (await ended).outcome.values;
}

describe('a value from the server', () => {
  const key = fc.oneof(
    fc.string({ unit: 'binary' }),
    fc.constantFrom('a', 'b', '1', MARK, '__proto__', 'constructor'),
  );
  const { value } = fc.letrec<any>((tie) => ({
    value: fc.oneof(
      { maxDepth: 4 },
      fc.oneof(
        fc.boolean(),
        fc.maxSafeInteger(),
        fc.double({ noNaN: true, noDefaultInfinity: true }),
        fc.string({ unit: 'binary' }),
        fc
          .uint8Array()
          .map((bytes) => ({ [MARK]: 'bytes', base64: Buffer.from([255, ...bytes]).toString('base64') })),
      ),
      fc.array(fc.option(tie('value')), { maxLength: 4 }),
      fc.array(fc.tuple(key.map(escapeKey), tie('value')), { maxLength: 4 }).map(Object.fromEntries),
    ),
  }));

  it('comes back as it went', async () => {
    await fc.assert(
      fc.asyncProperty(value, async (sent) => {
        expect(JSON.stringify(await given(sent, 'return value'))).toBe(JSON.stringify([sent]));
      }),
      { seed: 3, numRuns: 500 },
    );
  });

  it('keeps rows apart whose fields differ, are many, or are changed', async () => {
    const wide = Object.fromEntries(Array.from({ length: 200 }, (_, index) => [`k${index}`, index]));
    const rows = [
      { a: 1, b: 2 },
      { a: 3, b: 4 },
      { a: 5 },
      { b: 6, a: 7 },
      wide,
      ...Object.keys(wide).map((k) => ({ [k]: 1 })),
    ];
    expect(await given(rows, 'value[1].c = 9 value[1].b = nil return value')).toEqual([
      [{ a: 1, c: 9 }, ...rows.slice(1)],
    ]);
  });

  it('has nil for null, except in a list', async () => {
    expect(
      await given({ a: null, l: [null] }, 'return value.a == nil, #value.l, value.l[1] == json.null'),
    ).toEqual([true, 1, true]);
    expect(await given(null, 'return value == nil')).toEqual([true]);
    expect(await valuesOf('select("#", nothing())')).toEqual([0]);
  });

  it('has integers for whole numbers that are exact, and floats for the rest', async () => {
    const code = 'for i, n in ipairs(value) do value[i] = math.type(n) end return value';
    expect(await given([3, 2 ** 53 - 1, 2 ** 53, 0.5], code)).toEqual([
      ['integer', 'integer', 'float', 'float'],
    ]);
  });

  it('has U+FFFD for half a surrogate pair', async () => {
    expect(await given('a\ud800b', 'return value')).toEqual(['a\ufffdb']);
  });
});

describe('a value from Lua', () => {
  it.each([
    ['print', 'a function'],
    ['coroutine.create(print)', 'a coroutine'],
    ['0/0', 'NaN'],
    ['-1/0', '-infinity'],
    ['{1, nil, 3}', 'nothing at [2]'],
    ['{[1042] = true}', 'tostring(key)'],
    ['{[0] = 1, 2}', 'number key 0'],
    ['{[1.5] = 1}', 'number key 1.5'],
    ['{1, n = 1}', 'mixed'],
    ['{[true] = 1}', 'boolean as a key'],
    ['{["\\255"] = 1}', 'UTF-8'],
  ])('leaves a mark in place of %s', async (expression, mention) => {
    const [{ before, it: mark }] = await valuesOf(`{ before = 1, it = ${expression} }`);
    expect(before).toBe(1);
    expect(mark[MARK]).toBe('refused');
    expect(`${mark.what}; ${mark.fix}`).toContain(mention);
  });

  it('marks a cycle, but not a table that merely appears twice', async () => {
    const [{ twice, self }] = await valuesOf('local s = {1} local t = {twice = {s, s}} t.self = t return t');
    expect(twice).toEqual([[1], [1]]);
    expect(self.what).toContain('cycle');
  });

  it('is a list however it was filled, and an empty one unless it arrived as an object', async () => {
    expect(await valuesOf('local t = {} for i = 3, 1, -1 do t[i] = i end return t, {}')).toEqual([
      [1, 2, 3],
      [],
    ]);
    expect(await given({ a: 1 }, 'value.a = nil return value')).toEqual([{}]);
  });

  it('is read without its metamethods', async () => {
    const meta = '{__index = error, __len = error, __pairs = error, __tostring = error}';
    expect(await valuesOf(`setmetatable({a = 1}, ${meta})`)).toEqual([{ a: 1 }]);
  });

  it('keeps the nils inside an argument list, and drops those at its end', async () => {
    const { calls } = await runIn(pool, 'echo(nil, json.null, 6 / 2, nil)');
    expect(calls[0].args).toEqual([{ [MARK]: 'nil' }, null, 3]);
  });

  const nested = (depth: number) => `local t = {("x"):rep(2000)} for i = 2, ${depth} do t = {t} end`;

  it.each([
    ['local t = ("x"):rep(100001)', 'valueBytes'],
    ['local t = ("\\0"):rep(50000)', 'valueBytes'],
    ['local t = {} for i = 1, 7 do t = {t, t, t, t, t, t, t, t, t, t} end', 'valueBytes'],
    [nested(9), 'valueDepth'],
    [`${nested(7)} t = {t, {t}}`, 'valueDepth'],
  ])('is past a limit after %s', async (code, limit) => {
    const { calls, outcome } = await runIn(pool, `${code} echo(t) return t`);
    expect(calls).toMatchObject([{ args: [], exceeded: limit }]);
    expect(outcome).toEqual({ kind: 'exceeded', limit });
  });

  it.each([nested(8), `${nested(7)} t = {t, t}`, 'local t = ("\\255"):rep(99000)'])(
    'is within the limits after %s',
    async (code) => {
      expect((await runIn(pool, `${code} return t`)).outcome.kind).toBe('returned');
    },
  );
});
