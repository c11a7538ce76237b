import { toolText } from '../../support/servers';
import {
  content,
  describeApi,
  errorOf,
  INTEGER,
  listOf,
  param,
  STRING,
  table,
  useApi,
  valueOf,
} from './stand-in';

const api = useApi();
const FORM = 'application/x-www-form-urlencoded';
const BINARY = { type: 'string', format: 'binary' };
const ref = (name: string) => ({ $ref: `#/components/schemas/${name}` });
const serve = (requestBody: object, { parameters = [] as object[], schemas = {} } = {}) =>
  api.serve(
    describeApi({ 'POST /': { operationId: 'post', requestBody, parameters } }, { components: { schemas } }),
  );

it('sends only what the script gave, whatever has a default or may be null', async () => {
  const schema = table(
    {
      private: { type: 'boolean', default: false },
      kind: { ...STRING, default: 'a' },
      owner: { ...STRING, nullable: true },
    },
    { required: ['kind', 'owner'] },
  );
  const server = serve(content(schema), { parameters: [param('page', 'query', { ...INTEGER, default: 1 })] });
  expect(await errorOf(server, 'api.post({})')).toMatch(
    /args\.kind is missing.*\n.*args\.owner is missing.*json\.null/,
  );
  await valueOf(server, 'api.post({ kind = "b", owner = json.null })');
  expect(api.seen).toMatchObject([{ url: '/', text: '{"kind":"b","owner":null}' }]);
  expect(await toolText(server, 'docs', { name: 'api.post' })).toContain('@field kind string # Usually "a".');
});

it('reads the dialect of 3.0: nullable without a type, exclusive bounds, and required fields of replies', async () => {
  const schemas = {
    Base: table({ id: { ...INTEGER, readOnly: true } }),
    Tag: table({ name: STRING }),
    Item: {
      allOf: [
        ref('Base'),
        table(
          {
            tag: { nullable: true, allOf: [ref('Tag')] },
            price: { type: 'number', minimum: 0, exclusiveMinimum: true },
          },
          { required: ['id'] },
        ),
      ],
    },
  };
  const server = serve(content(listOf(ref('Item'))), { schemas });
  await valueOf(server, 'api.post({ body = { { tag = json.null, price = 0.5 } } })');
  expect(api.last.text).toBe('[{"tag":null,"price":0.5}]');
  expect(await errorOf(server, 'api.post({ body = { { price = 0 } } })')).toMatch(/must be greater than 0/);
});

it('puts a body under body when a field clashes with a parameter, unless only replies have that field', async () => {
  const parameters = [param('name', 'query')];
  await valueOf(
    serve(content(table({ name: STRING })), { parameters }),
    'api.post({ name = "a", body = { name = "b" } })',
  );
  const readOnly = table({ name: { ...STRING, readOnly: true }, size: INTEGER });
  await valueOf(serve(content(readOnly), { parameters }), 'api.post({ name = "a", size = 1 })');
  expect(api.seen).toMatchObject([
    { url: '/?name=a', text: '{"name":"b"}' },
    { url: '/?name=a', text: '{"size":1}' },
  ]);
});

it('takes the fields of closed and overlapping branches beside the parameters', async () => {
  const closed = { additionalProperties: false };
  const oneOf = [table({ a: INTEGER }, closed), table({ a: INTEGER, b: STRING }, closed)];
  const server = serve(content({ oneOf }), { parameters: [param('q', 'query')] });
  await valueOf(server, 'api.post({ q = "x", a = 1 })');
  expect(api.last).toMatchObject({ url: '/?q=x', text: '{"a":1}' });
  expect(await errorOf(server, 'api.post({ c = 1 })')).toMatch(/unknown field args\.c/);
});

it('sends no optional body, and an empty required one, when no field is given', async () => {
  const optional = serve({
    required: false,
    ...content(table({ a: STRING, b: STRING }, { required: ['a'] })),
  });
  await valueOf(optional, 'api.post()');
  await valueOf(serve({ required: true, ...content(table({ a: STRING })) }), 'api.post()');
  expect(api.seen.map(({ text, headers }) => [text, headers['content-type']])).toEqual([
    ['', undefined],
    ['{}', 'application/json'],
  ]);
  expect(await errorOf(optional, 'api.post({ b = "x" })')).toMatch(/args\.a is missing/);
});

it('sends a long integer as its digits, and the same text as a string where a string is due', async () => {
  const server = serve(content(table({ ids: { ...listOf(INTEGER), uniqueItems: true }, note: STRING })), {
    parameters: [param('id', 'query', { ...INTEGER, format: 'int64' })],
  });
  const id = '9007199254740993';
  await valueOf(
    server,
    `api.post({ id = "${id}", ids = { "${id}", "9007199254740992", 1 }, note = "${id}" })`,
  );
  expect(api.last).toMatchObject({
    url: `/?id=${id}`,
    text: `{"ids":[${id},9007199254740992,1],"note":"${id}"}`,
  });
  await valueOf(server, `api.post({ id = ${id}, ids = { ${id}, ${id} - 1 } })`);
  expect(api.last).toMatchObject({ url: `/?id=${id}`, text: `{"ids":[${id},9007199254740992]}` });
  expect(await errorOf(server, 'api.post({ id = "12" })')).toMatch(/must be an integer/);
});

it('writes nested forms, and a table with no style as JSON', async () => {
  const items = listOf(table({ price: STRING }));
  const schema = table({
    items,
    metadata: { type: 'object' },
    tags: listOf(STRING),
    plain: table({ a: INTEGER }),
  });
  const deep = { style: 'deepObject', explode: true };
  const server = serve(content(schema, FORM, { encoding: { items: deep, metadata: deep } }));
  await valueOf(
    server,
    'api.post({ items = { { price = "a&b" } }, metadata = {}, tags = { "x", "y" }, plain = { a = 1 } })',
  );
  expect([...new URLSearchParams(api.last.text)]).toEqual([
    ['items[0][price]', 'a&b'],
    ['metadata', ''],
    ['tags', 'x'],
    ['tags', 'y'],
    ['plain', '{"a":1}'],
  ]);
  expect(await errorOf(server, 'api.post({ metadata = { ["a][b"] = 1 } })')).toMatch(/has a bracket/);
});

it('ignores the empty form that some APIs declare on a GET', async () => {
  const requestBody = { required: true, ...content(table({}, { additionalProperties: false }), FORM) };
  await valueOf(api.serve(describeApi({ 'GET /': { requestBody } })), 'api.get()');
  expect(api.last.headers).not.toHaveProperty('content-type');
});

it('writes multipart bodies with bytes, and keeps every name within its quotes', async () => {
  const schema = table(
    { file: BINARY, more: listOf(BINARY), meta: table({ a: INTEGER }) },
    { additionalProperties: STRING },
  );
  await valueOf(
    serve(content(schema, 'multipart/form-data')),
    `api.post({ file = "\\0\\255", meta = { a = 1 }, ['x"; name="y'] = "z",
                more = { { content = "é", filename = 'a"\\r\\nX: 1', content_type = "text/plain" } } })`,
  );
  const headers = { 'content-type': api.last.headers['content-type']! };
  const form = await new Response(new Uint8Array(api.last.bytes), { headers }).formData();
  expect([...form.keys()]).toEqual(['file', 'meta', expect.stringMatching(/^x.+y$/), 'more']);
  expect(Buffer.from(await (form.get('file') as Blob).arrayBuffer())).toEqual(Buffer.from([0, 255]));
  expect(form.get('meta')).toBe('{"a":1}');
  expect(api.last.text).toContain('filename="a%22%0D%0AX: 1"\r\nContent-Type: text/plain\r\n\r\né\r\n');
});

it('sends a raw body as it is, with the media type that the script chose', async () => {
  const server = serve(content(BINARY, 'image/*'));
  await valueOf(server, 'api.post({ body = "\\137PNG", content_type = "image/png" })');
  expect(api.last).toMatchObject({
    bytes: Buffer.from('\x89PNG', 'latin1'),
    headers: { 'content-type': 'image/png' },
  });
  expect(await errorOf(server, 'api.post({ body = "", content_type = "a/b\\r\\nX: 1" })')).toMatch(
    /media type/,
  );
});

it('carries a large body whole', async () => {
  const server = serve(content(table({ text: STRING, map: { type: 'object' } })));
  await valueOf(
    server,
    'local map = {} for i = 1, 10000 do map["k" .. i] = i end api.post({ text = ("é😀"):rep(1e5), map = map })',
  );
  const { text, map } = JSON.parse(api.last.text);
  expect([text === 'é😀'.repeat(1e5), Object.keys(map).length]).toEqual([true, 10000]);
});

it("sends an operation's own media type, whatever the author's headers say", async () => {
  const requestBody = content(table({ a: STRING }), 'application/merge-patch+json');
  const headers = { 'Content-Type': 'application/json' };
  await valueOf(
    api.serve(describeApi({ 'PATCH /': { requestBody } }), { headers }),
    'api.patch({ a = "x" })',
  );
  expect(api.last.headers['content-type']).toBe('application/merge-patch+json');
});

it.each([FORM, 'multipart/form-data'])('refuses an item that would arrive as two in %s', async (type) => {
  const encoding = { tags: { style: 'pipeDelimited' } };
  const server = serve(content(table({ tags: listOf(STRING) }), type, { encoding }));
  expect(await errorOf(server, 'api.post({ tags = { "a|b" } })')).toContain('would split it at "|"');
});

it('lets a script choose among JSON types that mean different things', async () => {
  const types = ['json-patch', 'merge-patch', 'strategic-merge-patch'].map(
    (kind) => `application/${kind}+json`,
  );
  const offering = (all: string[]) =>
    serve({ content: Object.fromEntries(all.map((type) => [type, { schema: { type: 'object' } }])) });
  const server = offering(types);
  await valueOf(server, `api.post({ a = 1 }) api.post({ a = 1, content_type = "${types[2]}" })`);
  expect(api.seen.map(({ text, headers }) => [text, headers['content-type']])).toEqual([
    ['{"a":1}', types[1]],
    ['{"a":1}', types[2]],
  ]);
  expect(await toolText(server, 'docs', { name: 'api.post' })).toContain(`Without it, ${types[1]}.`);
  const synonyms = offering(['application/json', 'text/json', 'application/*+json', types[0]!]);
  expect(await toolText(synonyms, 'docs', { name: 'api.post' })).not.toContain('content_type');
});

it('says which form of a body cannot be given', async () => {
  const server = serve({
    content: {
      'application/json': { schema: table({ url: STRING }) },
      'multipart/form-data': { schema: table({ file: BINARY }) },
    },
  });
  expect(await toolText(server, 'docs', { name: 'api.post' })).toContain('what only application/json takes');
});

const CLOSED = { additionalProperties: false };

it.each([
  { ...CLOSED, allOf: [table({ a: STRING }), table({ b: STRING })] },
  { ...CLOSED, nullable: true, allOf: [ref('A'), table({ b: STRING })] },
  { allOf: [ref('A'), table({ b: STRING }, CLOSED)] },
  { ...ref('A'), properties: { b: STRING } },
  table({ a: STRING }, { ...CLOSED, oneOf: [table({ b: STRING })] }),
])('closes a combined object as a whole, at any depth: %j', async (x) => {
  const server = serve(content(table({ x, plain: ref('A') })), {
    schemas: { A: table({ a: STRING }, CLOSED) },
  });
  await valueOf(server, 'api.post({ x = { a = "1", b = "2" } })');
  expect(api.last.text).toBe('{"x":{"a":"1","b":"2"}}');
  expect(await errorOf(server, 'api.post({ x = { c = "3" } })')).toContain('args.x.c');
  expect(await errorOf(server, 'api.post({ plain = { b = "2" } })')).toContain('args.plain.b');
});

it.each(['Pet', 'Cat', 'Loop'])(
  'takes a nested %s, whose schema extends itself or the union that lists it',
  async (name) => {
    const schemas = {
      Pet: table({ kind: STRING }, { oneOf: [ref('Cat')] }),
      Cat: { allOf: [ref('Pet'), table({ lives: INTEGER })] },
      Loop: { allOf: [ref('Loop'), table({ kind: STRING, lives: INTEGER })] },
    };
    const server = serve(content(table({ x: ref(name) })), { schemas });
    await valueOf(server, 'api.post({ x = { kind = "cat", lives = 9 } })');
    expect(api.last.text).toBe('{"x":{"kind":"cat","lives":9}}');
    expect(await errorOf(server, 'api.post({ x = { lives = "many" } })')).toContain('args.x.lives');
  },
);
