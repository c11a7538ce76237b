import childProcess from 'node:child_process';
import * as v from 'class-validator';
import { Field, Int } from 'yith';
import { INTEGER, list, object, schemaService, STRING } from '../support/schemas';
import { useServers } from '../support/servers';
import { testApi } from '../support/test-api';

const serve = useServers();
const spawn = jest.spyOn(childProcess, 'spawn');
const checkers = () =>
  spawn.mock.results.map(({ value }) => value).filter((child) => child.spawnargs.includes('yith-checker'));

const serving = (schema: object) =>
  serve({ services: [schemaService({ inputSchema: object({ v: schema }), handler: () => 'taken' })] });
const returning = (value: unknown, outputSchema: object) =>
  serve({ services: [schemaService({ outputSchema, handler: () => value })] }).evaluate('return #f()');
const filled = (count: number, step: string) =>
  `(function() local t = {} for i = 1, ${count} do ${step} end return t end)()`;

/** It backtracks without end on the long text, and for a while on the short one, which then matches. */
const PATTERN = '^(a+)+$|^a*!!$';
const [ENDLESS, SLOW] = ['("a"):rep(60) .. "!"', '("a"):rep(23) .. "!!"'];

/** Resolves once a checker has been sent something more. */
async function nextCheck() {
  const sent = () => checkers().reduce((sum, child) => sum + (child.stdio[3].bytesWritten ?? 0), 0);
  for (const before = sent(); sent() <= before;) await new Promise((resolve) => setTimeout(resolve, 5));
}

describe('a schema', () => {
  it('serves others, their large values too, during endless checks, and drops those when cancelled', async () => {
    const server = serve({
      services: [schemaService({ inputSchema: object({ v: { pattern: PATTERN } }), handler: () => 'taken' })],
      limits: { sandboxes: 2 },
    });
    const controller = new AbortController();
    const calls = filled(50, `t[i] = function() return pcall(f, { v = ${ENDLESS} }) end`);
    const endless = server.evaluate(`parallel(${calls})`, { signal: controller.signal });
    await nextCheck();
    const other = server.evaluate(`return f({ v = ${filled(5000, 't["k" .. i] = i')} })`);
    expect((await Promise.race([other, endless])).value).toBe('taken');
    controller.abort();
    expect((await endless).error?.kind).toBe('cancelled');
    expect((await server.evaluate(`return f({ v = ${SLOW} })`)).value).toBe('taken');
  });

  it('fails only the call whose checker dies', async () => {
    const server = serving({ pattern: PATTERN });
    const doomed = server.evaluate(`f({ v = ${ENDLESS} })`);
    await nextCheck();
    for (const child of checkers()) child.kill('SIGKILL');
    expect((await doomed).text).toContain('args could not be checked: the process that checks it ended');
    expect((await server.evaluate(`return f({ v = ${SLOW} })`)).value).toBe('taken');
  });

  it("stops a key's pattern too", async () => {
    const { text } = await serving({ patternProperties: { [PATTERN]: {} } }).evaluate(
      `f({ v = { [${ENDLESS}] = 1 } })`,
    );
    expect(text).toContain('args could not be checked within 2 seconds');
  });

  it('words the errors of a wide table as those of a small one', async () => {
    const anyOf = [{ additionalProperties: { maximum: 9999, minimum: -Infinity }, type: 'object' }, STRING];
    const table = filled(10_000, 't["\\0" .. i] = i');
    expect((await serving({ anyOf }).evaluate(`f({ v = ${table} })`)).text).toMatch(
      /args.v\["\\u\{0\}10000"\] must be at most 9999, got 10000\n/,
    );
    expect((await serving(object({ a: {} })).evaluate(`f({ v = ${table} })`)).text).toContain(
      'and 9990 more',
    );
  });

  it('gives a handler a wide table as a plain object, with its defaults', async () => {
    const handler = jest.fn();
    const inputSchema = { additionalProperties: object({ n: { default: 1 } }) };
    await serve({ services: [schemaService({ inputSchema, handler })] }).evaluate(
      `f(${filled(9000, 't[tostring(i)] = {}')})`,
    );
    expect(Object.values(handler.mock.calls[0][0])).toEqual(Array(9000).fill({ n: 1 }));
  });

  it('finds a duplicate among 100,000 objects, whatever the order of its keys', async () => {
    const rows = Array.from({ length: 100_000 }, (_, id) => ({ id, on: true }));
    const unique = list({ type: 'object' }, { uniqueItems: true });
    expect((await returning(rows, unique)).value).toBe(100_000);
    expect((await returning([...rows, { on: true, id: 7 }], unique)).text).toContain(
      'result must have no duplicates',
    );
    expect((await returning([1, '1', [1], '[1]', null, 'null'], { uniqueItems: true })).ok).toBe(true);
  });

  it('lets a result leave that takes long to match, and refuses a large one by its path', async () => {
    expect((await returning(`${'a'.repeat(23)}!!`, { pattern: PATTERN })).value).toBe(25);
    const { text } = await returning([...Array(300_000).fill(1), 'x'], list(INTEGER));
    expect(text).toContain('result[300001] must be an integer, got a string');
  });
});

describe('a decorated class', () => {
  const api = testApi();
  const SameAs = v.ValidateBy({
    name: 'matches',
    constraints: ['(a+)+'],
    validator: { validate: (text) => text === 'b' },
  });
  class Form {
    @v.Matches(new RegExp(PATTERN)) word: string = 'aaa';
    @v.IsOptional() @v.Matches(PATTERN, 'i', { each: true }) @v.IsString({ each: true }) words?: string[];
    @v.IsOptional() @SameAs own?: string;
    @Field(() => [Int], { optional: true }) @v.ArrayUnique((id) => id % 600_000) ids?: number[];
    @v.IsOptional() @v.Length(100_001, 100_002) text?: string;
    @v.IsOptional() @v.IsJSON() json?: string;
    @v.IsOptional() @v.IsByteLength(0, 200_000) @v.Contains('é') @v.NotContains('x') bytes?: string;
    @v.IsOptional() @v.IsDataURI() uri?: string;
    @v.IsOptional() @v.IsHSL() colour?: string;
  }
  const fn = api.taking(Form);

  it('matches in a checker what takes long', async () => {
    const taken = fn.receives(`{ word = ("a"):rep(26) .. "!!" }`);
    await nextCheck();
    expect((await taken).word).toHaveLength(28);
  });

  it.each([
    'own = "b"',
    'uri = "data:," .. ("a,"):rep(200000)',
    `ids = ${filled(600_000, 't[i] = i')}`,
    'text = ("😀\\u{FE0F}"):rep(100002)',
    'json = "[" .. ("{},"):rep(200000) .. "1]"',
    'bytes = ("é"):rep(100000)',
    'bytes = "é" .. ("a"):rep(199998)',
  ])('takes %s', (field) => fn.receives(`{ ${field} }`));

  it.each([
    [
      `words = ${filled(5000, 't[i] = i % 2500 == 0 and "b" or "A"')}`,
      /words\[2500\] must match.*\n.*words\[5000\]/,
    ],
    [`ids = ${filled(600_001, 't[i] = i')}`, /ids must have no duplicates/],
    ['text = ("😀"):rep(100003)', /text must have 100001 to 100002 characters/],
    ['text = ("😀"):rep(100000)', /text must have 100001 to 100002 characters/],
    ['json = "[" .. ("{},"):rep(200000)', /json must be JSON text/],
    ['bytes = ("é"):rep(100001)', /bytes must have 0 to 200000 bytes/],
    ['bytes = ("x"):rep(100001)', /must contain "é".*\n.*must not contain "x"/],
    ['uri = "data:," .. ("a,"):rep(200000) .. "<"', /uri must be a data uri/],
    ['colour = (" "):rep(200000)', /colour must be a HSL color/],
  ])('refuses %s', async (field, problem) => expect(await fn.refuses(`{ ${field} }`)).toMatch(problem));
});
