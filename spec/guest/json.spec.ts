import fc from 'fast-check';
import { shopServer } from '../support/shop';

const server = shopServer();
afterAll(() => server.close());

const literal = (text: string) =>
  `"${[...Buffer.from(text)].map((byte) => `\\${String(byte).padStart(3, '0')}`).join('')}"`;
const valueOf = async (code: string) => (await server.evaluate(code)).value;
const errorOf = async (code: string) => (await server.evaluate(code)).error?.message;

describe('json.encode', () => {
  it.each([
    ['{ a = { 1, 2.5, "é\\n", true, json.null }, b = {} }', '{"a":[1,2.5,"é\\n",true,null],"b":[]}'],
    ['nil', 'null'],
    [
      '{ 6 / 2, 0.1 + 0.2, math.maxinteger, 2 ^ 60 }',
      '[3,0.30000000000000004,9223372036854775807,1.152921504606847e+18]',
    ],
    ['{ ["\\0"] = 1, __proto__ = 2 }', '{"\\u0000":1,"__proto__":2}'],
    ['json.decode("{}")', '{}'],
  ])('writes %s compactly', async (expression, json) => {
    expect(await valueOf(`json.encode(${expression})`)).toBe(json);
  });

  it.each([
    ['{ a = { 1, print } }', 'value.a[2] is a function'],
    ['{ ["a b"] = 0/0 }', 'value["a b"] is NaN'],
    ['{ a = { [2] = 1 } }', 'value.a is a sparse table'],
    ['{ 1, x = 1 }', 'value is a mixed table'],
    ['{ ("é"):sub(1, 1) }', 'value[1] is a string that is not valid UTF-8'],
    ['(function() local t = {} t.t = { t } return t end)()', 'value.t[1] is a table that contains itself'],
    ['(function() local t = {} for i = 1, 500 do t = { t } end return t end)()', 'the depth limit is 500'],
  ])('refuses %s, with the path', async (expression, problem) => {
    expect(await errorOf(`json.encode(${expression})`)).toContain(problem);
  });
});

describe('json.decode', () => {
  it.each([
    ['\ufeff { "a" : [ 1 , null ] ,\r\n\t"b" : null }', { a: [1, null] }],
    ['{"a":1,"b":2,"a":3}', { a: 3, b: 2 }],
    ['"\\u00e9\\ud83d\\ude00\\ud83d\\/"', 'é😀\ufffd/'],
    [`"a${'\\u00e9'.repeat(255)}\\ud83d\\ude00"`, `a${'é'.repeat(255)}😀`],
    [
      '[9007199254740991,9007199254740992,-7960607143101464577]',
      [2 ** 53 - 1, '9007199254740992', '-7960607143101464577'],
    ],
    ['[-0,1e2,-1.5E-1,1e300]', [0, 100, -0.15, 1e300]],
  ])('reads %j', async (json, value) => {
    expect(await valueOf(`json.decode(${literal(json)})`)).toEqual(value);
  });

  it.each([
    ['', 'position 1, expected a value, got the end of the text'],
    ['[1,]', "position 4, expected a value, got ']'"],
    ["{'a':1}", 'position 2, expected a key in double quotes'],
    ['[1] x', 'position 5, expected the end of the text'],
    ['"a\nb"', 'position 3, expected the closing quote'],
    ['"\\x"', 'position 2, expected a valid escape'],
    ['1e999', 'position 1, expected a number that a float can hold'],
  ])('says where %j goes wrong', async (json, problem) => {
    expect(await errorOf(`json.decode(${literal(json)})`)).toContain(problem);
  });

  it('reads back a long list and a long string of escapes', async () => {
    const code = `local t = { ("é\\n"):rep(50000) } for i = 2, 9000 do t[i] = i end
      local back = json.decode(json.encode(t))
      return { #back, back[1] == t[1], back[4097], back[9000] }`;
    expect(await valueOf(code)).toEqual([9000, true, 4097, 9000]);
  });

  it('says so when it is given a table', async () => {
    expect(await errorOf('json.decode(echo({ 1 }))')).toContain('API results are tables already');
  });

  it('accepts just what JSON.parse accepts, and reads the same', async () => {
    const withoutNullFields = function (this: unknown, key: string, value: unknown) {
      if (typeof value === 'number') return value + 0;
      return value === null && key !== '' && !Array.isArray(this) ? undefined : value;
    };
    const tokens = [
      '[',
      ']',
      '{',
      '}',
      ',',
      ':',
      '"a"',
      '"b":',
      '"',
      '\\',
      '0',
      '1',
      '-',
      '.',
      'e-',
      ' ',
      'true',
      'null',
    ];
    const soup = fc.array(fc.constantFrom(...tokens), { maxLength: 6 }).map((parts) => parts.join(''));
    const valid = fc.jsonValue({ stringUnit: 'grapheme' }).map((value) => JSON.stringify(value, null, 1));
    const texts = [
      ...fc.sample(soup, { seed: 5, numRuns: 4000 }),
      ...fc.sample(valid, { seed: 5, numRuns: 300 }),
    ];
    const exact = texts.filter((text) => !/(?<![.\d])\d{16}|"":/.test(text));

    const decoded = await valueOf(`
      local results = {}
      for i, text in ipairs({ ${exact.map(literal)} }) do
        local ok, value = pcall(json.decode, text)
        results[i] = ok and json.encode(value)
      end
      return results`);
    exact.forEach((text, index) => {
      const json = (decoded as (string | false)[])[index];
      if (json === false) expect(() => JSON.parse(text)).toThrow();
      else expect(JSON.parse(json)).toEqual(JSON.parse(text, withoutNullFields));
    });
  });
});
