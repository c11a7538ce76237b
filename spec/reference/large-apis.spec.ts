import { LuaService, type SchemaFunction } from 'yith';
import { functionSources } from '../../lib/catalog/function-source';
import { reflectOffer } from '../../lib/sources/schema/reflect-schema-service';
import { INTEGER, list, NULL, object, ref, schemaService, STRING } from '../support/schemas';
import { toolText, useServers } from '../support/servers';

const serve = useServers();
const serving = (...functions: Partial<SchemaFunction>[]) =>
  serve({ services: [schemaService(...functions)] });
const classesIn = (text: string) => text.match(/(?<=@class ).*/g) ?? [];
const numbered = (count: number, make: (n: number) => object) =>
  Object.fromEntries(Array.from({ length: count }, (_, n) => [`D${n}`, make(n)]));

describe('a named schema', () => {
  const definitions = (city: object = STRING) => ({
    'street-address': object({ city }),
    User: object({ home: ref('street-address'), plan: object({ seats: INTEGER }) }),
    Tag: object({ label: STRING }),
  });
  const returning = (name: string, $defs: object) => ({
    name,
    outputSchema: object({ user: ref('User'), tag: ref('Tag') }, { $defs }),
  });

  it('is one class for all the functions and services that repeat it', async () => {
    const shared = definitions();
    const server = serve({
      services: [
        schemaService(returning('a', shared), returning('b', shared)),
        schemaService(returning('c', definitions())),
      ],
    });
    expect(
      classesIn(await toolText(server, 'docs', { name: 'a b c' })).filter((name) => !name.endsWith('Result')),
    ).toEqual(['User', 'Tag', 'StreetAddress', 'UserPlan']);
  });

  it('is another class where anything that it leads to differs', async () => {
    const server = serving(returning('a', definitions()), returning('b', definitions(INTEGER)));
    const text = await toolText(server, 'docs', { name: 'b' });
    expect(classesIn(text)).toEqual(['BResult', 'User2', 'Tag', 'StreetAddress2', 'UserPlan2']);
    expect(text).toContain('city? integer');
    expect(await toolText(server, 'docs', { name: 'StreetAddress' })).toBe(
      '---@class StreetAddress\n---@field city? string',
    );
  });

  it('is not shared when it refers to the schema around it', async () => {
    const $defs = { Box: object({ held: { $ref: '#/properties/v' } }) };
    const taking = (name: string, v: object) => ({
      name,
      inputSchema: object({ v, box: ref('Box') }, { $defs }),
    });
    const text = await toolText(serving(taking('a', STRING), taking('b', INTEGER)), 'docs', { name: 'a b' });
    expect(text).toMatch(/Box\n---@field held\? string.*Box2\n---@field held\? integer/s);
  });

  it('keeps its name when it extends another, or is wrapped', async () => {
    const $defs = { Base: object({ id: STRING }), Cat: { allOf: [ref('Base'), object({ lives: INTEGER })] } };
    const fields = {
      a: { allOf: [ref('Cat'), { description: 'A cat.' }] },
      b: { anyOf: [ref('Cat'), NULL] },
      c: { allOf: [ref('Cat'), object({ more: STRING })] },
    };
    const text = await toolText(serving({ outputSchema: object(fields, { $defs }) }), 'docs', { name: 'f' });
    expect(text).toContain('a? Cat # A cat.\n---@field b? Cat|nil\n---@field c? FC\n');
  });

  it('does not keep a function from being called because of the definitions that it does not use', async () => {
    const $defs = { Id: INTEGER, Other: { $ref: 'https://example.invalid/other' } };
    const server = serving({ inputSchema: object({ id: ref('Id') }, { $defs }) });
    expect(await server.evaluate('return f({ id = 1 })')).toMatchObject({ value: '{"id":1}' });
    expect((await server.evaluate('f({ id = "x" })')).text).toContain('args.id must be an integer');
  });
});

it('keeps the names of unnamed classes short', async () => {
  const name = 'create_or_update_the_custom_properties_for_an_organization';
  const server = serving({ name, inputSchema: object({ security_and_analysis: object({ on: STRING }) }) });
  expect(classesIn(await toolText(server, 'docs', { name }))).toEqual([
    'TheCustomPropertiesForAnOrganizationArgs',
    'ForAnOrganizationSecurityAndAnalysis',
  ]);
});

describe('classes that all lead to each other', () => {
  const note = { ...STRING, description: `A note. ${'More about it. '.repeat(40)}` };
  const $defs = numbered(3000, (n) =>
    object({ note, next: ref(`D${(n + 1) % 3000}`), far: ref(`D${(n * 7) % 3000}`) }),
  );
  const functions = [
    {
      name: 'fetch',
      inputSchema: object({ a: object({ b: object({ c: object({ d: STRING }) }) }) }),
      outputSchema: { ...ref('D1'), $defs },
    },
    { name: 'store', inputSchema: object({ item: ref('D1') }, { $defs }) },
  ];

  it('give the arguments whole, the nearest of the result, and names that docs opens', async () => {
    const server = serving(...functions);
    const text = await toolText(server, 'docs', { name: 'fetch' });
    expect(classesIn(text)).toEqual(expect.arrayContaining(['FetchC', 'D1', 'D2', 'D7']));
    expect(text.length).toBeLessThan(6000);
    const deeper = /for its fields: (\w+)/.exec(text)![1]!;
    expect(classesIn(text)).not.toContain(deeper);
    expect(classesIn(await toolText(server, 'docs', { name: deeper }))[0]).toBe(deeper);
  });

  it('are never cut, in any reply', async () => {
    const server = serving(...functions);
    expect(await toolText(server, 'docs', { name: 'store, fetch' })).toMatch(
      /# A note\.\n.*\n-- Notes on fields are shortened to fit\.$/s,
    );
    const found = await toolText(server, 'search', { query: 'fetch' });
    expect(found).toContain('---@class FetchC');
    expect(found.length).toBeLessThan(4000);
  });
});

it.each([
  [
    'lists and maps',
    19,
    (next: object) => ({ anyOf: [list(next), { type: 'object', additionalProperties: next }] }),
  ],
  ['unions', 300, (next: object) => ({ anyOf: [next, next, STRING] })],
  ['lists', 5000, (next: object) => list(next)],
  ['other names', 5000, (next: object) => next],
  ['tables', 5000, (next: object) => object({ next })],
])('documents %s nested %i deep in a short text', async (_, depth, wrap) => {
  const $defs = numbered(depth + 1, (n) => (n === depth ? STRING : wrap(ref(`D${n + 1}`))));
  const server = serving({ outputSchema: { ...ref('D0'), $defs } });
  for (const [tool, args] of Object.entries({
    help: {},
    list: {},
    docs: { name: 'f' },
    search: { query: 'f' },
  })) {
    const text = await toolText(server, tool, args);
    expect(text).toMatch(/\bf\(/);
    expect(text.length).toBeLessThan(6000);
  }
});

describe('tags', () => {
  class Tagged extends LuaService {
    override readonly namespace = 'api';
  }
  const tagged = () => {
    const service = new Tagged();
    const functions = Array.from({ length: 400 }, (_, n) => ({
      original: `f${n}`,
      tags: [n < 3 ? 'Issues' : 'repos'],
      definition: { name: `function_${n}`, description: 'Do it.', inputSchema: {}, handler: () => null },
    }));
    const policy = { trustsSchemas: false, fillsDefaults: false };
    const offer = {
      site: { place: 'Tagged', problems: [] },
      description: '',
      functions,
      policy,
      renameAdvice: '',
    };
    functionSources.set(service, {
      isFoundLate: false,
      reflect: (names) => reflectOffer(service, offer, names),
    });
    return serve({ services: [service] });
  };

  it.each(['help', 'list'])('are in %s, with their sizes', async (tool) =>
    expect(await toolText(tagged(), tool, {})).toContain('Issues (3), repos (397)'),
  );

  it('narrow a listing', async () => {
    const server = tagged();
    expect(await toolText(server, 'list', { tag: 'issues' })).toContain('3 functions in all');
    expect(await toolText(server, 'list', { tag: 'isues' })).toBe(
      'There is no tag isues. Did you mean Issues?',
    );
    const script = 'return #api_list("issues").apis + #api_list({ namespace = "api", tag = "Issues" }).apis';
    expect(await server.evaluate(script)).toMatchObject({ value: 6 });
  });
});
