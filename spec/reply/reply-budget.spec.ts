import fc from 'fast-check';
import { fitJson } from '../../lib/reply/fit-json';
import { replyText } from '../../lib/reply/reply-text';
import { atOnce } from '../../lib/slices/work';
import { Output } from '../../lib/reply/output';
import { shopServer } from '../support/shop';

const server = shopServer({ limits: { outputChars: 1000 } });
afterAll(() => server.close());

const ROWS = 'local rows = {} for i = 1, 500 do rows[i] = {id = i} end ';

it('gives what was printed, then each value as compact JSON', async () => {
  const result = await server.evaluate('print("a", 1) return {x = {1, 2.5}}, "s", nil, false');
  expect(result).toMatchObject({
    text: 'a\t1\n{"x":[1,2.5]}\n"s"\nnull\nfalse',
    output: 'a\t1\n',
    value: { x: [1, 2.5] },
  });
});

it('cuts a list between items, says how many are missing, and keeps the value whole', async () => {
  const { text, value } = await server.evaluate(`${ROWS} return rows`);
  const [json, note] = text.split('\n');
  const kept = JSON.parse(json!);
  expect(kept).toEqual((value as unknown[]).slice(0, kept.length));
  expect(kept.length).toBeGreaterThan(40);
  expect(note).toBe(
    `[Cut to fit: left out ${500 - kept.length} of 500 items. Filter, aggregate or page in Lua.]`,
  );
  expect(value).toHaveLength(500);
});

it('keeps the small fields beside a large one', async () => {
  const { text } = await server.evaluate(`${ROWS} return {rows = rows, total = 500, more = {next = "b"}}`);
  expect(JSON.parse(text.split('\n')[0]!)).toMatchObject({ total: 500, more: { next: 'b' } });
  expect(text).toMatch(/of 500 items of rows/);
});

it('cuts the output and never the error', async () => {
  const { text } = await server.evaluate(
    'for i = 1, 1000 do print("line " .. i) end error("the real cause")',
  );
  expect(text.length).toBeLessThanOrEqual(1000);
  expect(text).toMatch(/^line 1\n.*line \d+\n\[\d+ more characters left out.*Error: line 1: the real cause/s);
});

it('counts all that was cut from the output', async () => {
  const { text } = await server.evaluate('for i = 1, 1000 do print("123456789") end');
  const [, kept, missing] = /^(.*)\[(\d+) more/s.exec(text)!;
  expect(kept!.length + Number(missing)).toBe(10_000);
});

it('leaves room for the value after a flood of output', async () => {
  const { text } = await server.evaluate('print(("😀"):rep(5000)) return {answer = 42}');
  expect(text.isWellFormed()).toBe(true);
  expect(text).toMatch(/left out.*\n\{"answer":42\}$/);
});

it('refuses a value that JSON cannot hold, with its path', async () => {
  expect((await server.evaluate('return {rows = {1, print}}')).text).toContain('result.rows[2]');
});

const text = fc
  .tuple(fc.string({ unit: fc.constantFrom('a', '😀', '"', '\n', '\0', 'é') }), fc.nat(200))
  .map(([piece, times]) => piece.repeat(times));
const values = fc.oneof(
  fc.jsonValue({ maxDepth: 4 }),
  fc.array(fc.oneof(fc.integer(), fc.record({ a: text, b: fc.array(text, { maxLength: 2 }) })), {
    size: 'medium',
  }),
  fc.dictionary(fc.string(), fc.oneof(text, fc.double({ noNaN: true, noDefaultInfinity: true })), {
    size: 'medium',
  }),
  text,
);

it('fits any value into any room as valid JSON, and reports exactly when it has cut', () => {
  fc.assert(
    fc.property(values, fc.integer({ min: 32, max: 600 }), (value, chars) => {
      const { json, omissions } = atOnce(fitJson(value, chars));
      expect(json.length).toBeLessThanOrEqual(chars);
      expect(JSON.stringify(JSON.parse(json))).not.toMatch(/(?<!\\)\\ud[89ab]/);
      expect(omissions.length === 0).toBe(json === JSON.stringify(value));
    }),
    { seed: 1, numRuns: 500 },
  );
});

it('keeps any reply within the limit, with its error whole', () => {
  const call = fc.record({
    name: fc.constantFrom('save', 'wipe'),
    effect: fc.constant('write' as const),
    args: fc.string(),
    outcome: fc.constantFrom('completed' as const, 'unknown' as const),
    durationMs: fc.constant(0),
  });
  fc.assert(
    fc.property(
      fc.array(text),
      fc.array(values, { maxLength: 6 }),
      fc.option(fc.string({ maxLength: 200, size: 'max' }), { nil: undefined }),
      fc.array(call, { size: 'medium' }),
      fc.integer({ min: 500, max: 2000 }),
      fc.array(fc.constant({ handle: `k_${'0'.repeat(20)}`, line: 1 })),
      (prints, returned, message, calls, outputChars, handles) => {
        const output = new Output({ outputChars, valueBytes: 0 });
        for (const printed of prints) output.print(printed);
        const error = message === undefined ? undefined : { kind: 'runtime' as const, message };
        const stored = { handles, attachments: [] };
        const reply = atOnce(replyText({ output, values: returned, error, calls, stored }, outputChars));
        expect(reply.length).toBeLessThanOrEqual(outputChars);
        expect(reply.isWellFormed()).toBe(true);
        if (error) expect(reply).toContain(`Error: ${message}`);
      },
    ),
    { seed: 2, numRuns: 300 },
  );
});
