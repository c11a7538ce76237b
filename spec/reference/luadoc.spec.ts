import fc from 'fast-check';
import { Doc, Field, LuaFunction, LuaService, nullable, Param } from 'yith';
import { comment } from '../../lib/reference/luadoc';
import { summary } from '../../lib/reference/signature';
import { Library } from '../fixtures/library';
import { NULL, object, schemaService, STRING } from '../support/schemas';
import { toolText, useServers } from '../support/servers';
import { shopServer } from '../support/shop';

const server = shopServer({ services: [new Library()] });
afterAll(() => server.close());
const serve = useServers();
const docs = (name: unknown) => toolText(server, 'docs', { name });

it('gives a function with every class that it uses', async () => {
  const lines = (await docs('books.find')).split('\n');
  expect(lines).toEqual(
    expect.arrayContaining([
      '---Find books, e.g. by title. Slow on Mondays.',
      '---Effect: read (changes nothing)',
      '---return #found',
      '---@param query BookQuery',
      '---@return Book[]',
      'function books.find(query) end',
      '---@field limit? integer # Most rows. (at least 1; at most 500; default 50)',
      '---@field order? "asc"|"say \\"desc\\""|"a\\\\b"|"two\\nlines" # (default "asc")',
      '---@field shelf? string # The shelf. Deprecated. Use title.',
      '---@field ["end"]? iso_date # | not a type',
      '---@field grid (integer|json.null)[][]',
      '---@field tags table<string, string[]>',
      '---@field mark string|integer',
      '---@field sequels Book[]',
      '---@alias integer_string string',
      expect.stringContaining('/^a {2}b|c$/'),
    ]),
  );
  expect(lines.filter((line) => line.startsWith('---@class'))).toEqual([
    '---@class BookQuery',
    '---@class Span',
    '---@class Book',
  ]);
});

it('shows effect, deprecation and the rules of parameters', async () => {
  expect(await docs('books.burn')).toMatch(
    /Effect: destructive.*---@deprecated First.*---@param id integer # .*\(at least 1\)\n---@param reason\? string # Why. \(default "old"\)\nfunction books.burn\(id, reason\) end$/s,
  );
});

it('shows json.null where nil would leave a field out, and nil where null arrives', async () => {
  class Note {
    @Field(() => nullable(String), { optional: true }) text?: string | null;
  }
  class Notes extends LuaService {
    @LuaFunction() @Doc('Do it.') put(@Param('note') _note: Note): void {}
    @LuaFunction() @Doc('Do it.') take(): Note {
      return {};
    }
  }
  const schema = object({ text: { anyOf: [STRING, NULL] } });
  const both = serve({
    services: [new Notes(), schemaService({ inputSchema: schema }, { name: 'g', outputSchema: schema })],
  });
  for (const [sender, receiver] of [
    ['put', 'take'],
    ['f', 'g'],
  ]) {
    expect(await toolText(both, 'docs', { name: sender })).toContain('---@field text? string|json.null');
    expect(await toolText(both, 'docs', { name: receiver })).toContain('---@field text? string|nil');
    expect(await toolText(both, 'list', {})).toContain(`${sender}({ text?: string|json.null })`);
  }
});

it('keeps doc text as text', async () => {
  const text = await docs('books');
  expect(text).toContain('中文');
  expect(text).not.toMatch(/^-+\s*(@class Injected|@param (evil|x)|\|)/m);
  const run = `local env = {books = {}} assert(load(json.decode([==[${JSON.stringify(text)}]==]), "docs", "t", env))() return type(env.books.burn)`;
  expect(await server.evaluate(run)).toMatchObject({ value: 'function' });
});

it('turns any text into lines that are neither code nor annotations', () => {
  const piece = fc.oneof(
    fc.constantFrom('\n', '\r', '\u2028', '@', '|', '-', ' ', '\t', '\0', ']]', '@class X'),
    fc.string(),
  );
  fc.assert(
    fc.property(fc.array(piece), (pieces) => {
      for (const line of comment(pieces.join(''))) expect(line).toMatch(/^---(?![\s-]*[@|]).*$/);
    }),
    { seed: 1, numRuns: 300 },
  );
});

it.each([
  ['Find one. Then more.', 'Find one.'],
  ['Use v1.2, e.g. for U.S. dates. More.', 'Use v1.2, e.g. for U.S. dates.'],
  ['Wrapped\n  line\n\nSecond paragraph', 'Wrapped line'],
  ['查找订单。其他', '查找订单。'],
])('takes the first sentence of %j', (text, first) => expect(summary(text)).toBe(first));

it('gives one-line signatures in both call styles', async () => {
  const lines = (await toolText(server, 'list', { namespace: 'books' })).split('\n');
  expect(lines[1]).toMatch(
    /^books.find\(\{ title: string, limit\?: integer, .* \}\) -> Book\[\] -- Find books, e.g. by title.$/,
  );
  expect(lines[2]).toMatch(
    /^books.burn\(id: integer, reason\?: string\) -- \[destructive\] \[deprecated\] First/,
  );
});

it.each([
  'books.find, books.burn',
  'books.find books.burn',
  ['books.find', 'books.burn'],
  '`books:find()`; "books.burn(1, 2)"',
])('takes several names as %j', async (names) => expect(await docs(names)).toBe(await docs('books')));

it('finds a class, and what the environment adds to Lua', async () => {
  expect(await docs('Span')).toContain('---@class Span');
  expect(await docs('parallel_map')).toContain('function parallel_map(list, fn, options) end');
});

it.each(['books.fnid', 'find', 'book.find', 'Books.Find'])('suggests books.find for %s', async (name) => {
  expect(await server.callTool('docs', { name })).toMatchObject({
    isError: true,
    content: [{ text: expect.stringContaining('Did you mean:\nbooks.find({') }],
  });
});

it('names the missing namespace, however many other names are wrong', async () => {
  const { content } = await server.callTool('docs', { name: 'q1 q2 q3 q4 q5 q6 burn' });
  expect(content[0].text).toContain(
    'no function burn. A name starts with its namespace. Did you mean:\nbooks.burn(',
  );
});

it('gives the names that it knows beside those that it does not', async () => {
  expect(await server.callTool('docs', { name: 'constructor, books.burn' })).toMatchObject({
    isError: false,
    content: [{ text: expect.stringMatching(/^There is no function constructor.*function books.burn/s) }],
  });
});

it('repeats an unknown name without splitting a character, and refuses a flood of names', async () => {
  expect((await docs(`a${'😀'.repeat(60)}`)).isWellFormed()).toBe(true);
  expect(await docs('books '.repeat(1e5))).toContain('at most 50 names');
});
