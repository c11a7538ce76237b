import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { ROOT } from '../../support/processes';
import { toolText } from '../../support/servers';
import { content, describeApi, errorOf, json, namesOf, STRING, table, useApi, valueOf } from './stand-in';

const api = useApi();
const elsewhere = useApi();
const folder = mkdtempSync(join(tmpdir(), 'yith-openapi-'));
afterAll(() => rmSync(folder, { recursive: true }));

function save(name: string, text: string | Buffer | object) {
  const file = join(folder, name);
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, typeof text === 'string' || Buffer.isBuffer(text) ? text : JSON.stringify(text));
  return file;
}

const taking = (references: string[]) =>
  describeApi(
    Object.fromEntries(references.map(($ref, at) => [`POST /${at}`, { requestBody: content({ $ref }) }])),
  );

const YAML = `openapi: 3.1
x-common: &query
  in: query
  required: true
paths:
  /a:
    get:
      operationId: getA
      parameters:
        - { <<: *query, name: day, schema: { type: string, enum: [2024-05-31] } }
        - { <<: *query, name: version, schema: { type: string, enum: [1.10, 007, 2, no] } }
        - { <<: *query, name: size, schema: { type: [number, null], maximum: 1.0 } }
      responses:
        200:
          content:
            application/json:
              schema: &node
                properties: { café: *node }
`;

it.each([
  ['plain', YAML],
  ['with a byte order mark and CRLF', `\uFEFF---\n${YAML}`.replaceAll('\n', '\r\n')],
  ['in UTF-16', Buffer.from(`\uFEFF${YAML}`, 'utf16le')],
])('reads YAML as people write it: %s', async (_, text) => {
  const server = api.serve(save('people #1.yaml', text));
  await valueOf(server, 'api.get_a({ day = "2024-05-31", version = "1.10", size = 1 })');
  expect(api.urls).toEqual(['/a?day=2024-05-31&version=1.10&size=1']);
  const docs = await toolText(server, 'docs', { name: 'api.get_a' });
  expect(docs).toContain('"1.10"|"007"|"2"|"no"');
  expect(docs).toMatch(/at most 1\b[^]*café/);
});

it('reads Swagger 2.0, with its sibling files, forms and list formats', async () => {
  save('two/shared.json', {
    tags: { name: 'tags', in: 'formData', type: 'array', items: STRING, collectionFormat: 'pipes' },
    Pet: table({ name: { ...STRING, 'x-nullable': true }, friend: { $ref: '#/Pet' } }),
  });
  const list = (name: string, collectionFormat?: string) => ({
    name,
    in: 'query',
    type: 'array',
    items: STRING,
    collectionFormat,
  });
  const { paths } = describeApi({
    'POST /form': {
      parameters: [{ $ref: 'shared.json#/tags' }, list('a'), list('b', 'multi'), list('c', 'tsv')],
    },
    'POST /pet': { parameters: [{ name: 'pet', in: 'body', schema: { $ref: 'shared.json#/Pet' } }] },
    'POST /file': { parameters: [{ name: 'file', in: 'formData', type: 'file' }] },
    'POST /broken': { parameters: [{ $ref: '#/parameters/none' }] },
  });
  const spec = save('two/api.json', {
    swagger: 2,
    host: api.url.slice(7),
    schemes: ['http'],
    basePath: '/v2/',
    paths,
  });
  const server = api.serve(spec, { baseUrl: undefined });
  await valueOf(
    server,
    `local l = { "x", "y" } api.post_form({ tags = l, a = l, b = l, c = l })
     api.post_pet({ friend = { name = json.null } }) api.post_pet() api.post_file({ file = "\\255" })`,
  );
  expect(api.seen).toMatchObject([
    { url: '/v2/form?a=x,y&b=x&b=y&c=x%09y', text: 'tags=x%7Cy' },
    { url: '/v2/pet', text: '{"friend":{"name":null}}' },
    { text: '{}' },
    { headers: { 'content-type': expect.stringContaining('multipart') } },
  ]);
  expect(await toolText(server, 'docs', { name: 'api.post_pet' })).toContain('@class Pet');
});

it('follows references between files, each relative to its own, and reads nothing outside the folder', async () => {
  const secret = save('outside.json', table({ secret: STRING }));
  save('api-2/near.json', table({ secret: STRING }));
  save('api/parts/pet.yaml', 'properties:\n  tag: { $ref: "../my%20tag.json" }');
  save('api/my tag.json', { type: 'integer' });
  symlinkSync(secret, join(folder, 'api/link.json'));
  symlinkSync(folder, join(folder, 'api/up'));
  const outside = [
    '../outside.json',
    '%2e%2e/outside.json',
    '..%2Foutside.json',
    '../api-2/near.json',
    'link.json',
    'up/outside.json',
    secret,
    pathToFileURL(secret).href,
    `${elsewhere.url}/a.json`,
  ];
  const server = api.serve(pathToFileURL(save('api/main.json', taking(['parts/pet.yaml', ...outside]))));
  expect(await namesOf(server)).toEqual(['post_0']);
  expect(await errorOf(server, 'api.post_0({ tag = "a" })')).toMatch(/must be an integer/);
  expect(elsewhere.seen).toEqual([]);
});

it('reads from a URL, and only from its folder there, whatever redirects', async () => {
  const references = [
    'pet.json',
    '../admin',
    'moved.json',
    'away.json',
    `${elsewhere.url}/docs/pet.json`,
    pathToFileURL(save('local.json', {})).href,
  ];
  api.answer = ({ url }, response) => {
    const Location = { '/docs/moved.json': '/admin', '/docs/away.json': `${elsewhere.url}/docs/a` }[url];
    const main = { ...taking(references), servers: [{ url: '/{v}', variables: { v: { default: 'v1' } } }] };
    json(response, url === '/docs/api' ? main : table({}), Location ? 302 : 200, Location && { Location });
  };
  const server = api.serve(`${api.url}/docs/api`, { baseUrl: undefined });
  expect(await namesOf(server)).toEqual(['post_0']);
  await valueOf(server, 'api.post_0()');
  expect(api.urls).toEqual(['/docs/api', '/docs/pet.json', '/docs/moved.json', '/docs/away.json', '/v1/0']);
  expect(elsewhere.seen).toEqual([]);
});

it("uses an operation's own server, but with a baseUrl never another origin", async () => {
  const spec = describeApi(
    {
      'GET /a': { servers: [{ url: elsewhere.url }] },
      'GET /b': { servers: [{ url: `${elsewhere.url}/v2` }] },
      'GET /c': { servers: [{ url: `${api.url}/v2` }] },
    },
    { servers: [{ url: `${api.url}/v1` }] },
  );
  await valueOf(api.serve(spec, { baseUrl: undefined }), 'api.get_a()');
  await valueOf(api.serve(spec, { baseUrl: `${api.url}/proxy/v1` }), 'api.get_b() api.get_c()');
  expect([elsewhere.urls, api.urls]).toEqual([['/a'], ['/proxy/v1/b', '/proxy/v2/c']]);
});

it('has check say what is left out, and why', () => {
  const spec = describeApi(
    {
      'GET /good': { responses: { 200: content({ $ref: '#/none' }) } },
      'POST /xml': { operationId: 'xml', requestBody: content(table({ a: STRING }), 'application/xml') },
      'POST /far': { requestBody: content({ $ref: '#/components/schemas/Far' }) },
    },
    { components: { schemas: { Far: table({ a: { $ref: 'far.json' } }) } } },
  );
  const code = `const { LuaServer, OpenApiService } = require('./dist');
    const loaded = () => Object.keys(require.cache).filter((file) => /js-yaml|swagger2|openapi\\/(?!openapi-service)/.test(file.slice(process.cwd().length)));
    console.log('before use', loaded().length);
    process.on('exit', () => require('fs').writeSync(1, 'libraries ' + loaded().filter((file) => file.includes('node_modules')).length));
    const services = [new OpenApiService(${JSON.stringify({ namespace: 'api', spec, baseUrl: api.url })})];
    new LuaServer({ name: 'a', version: '1', services }).run(['check']);`;
  const printed = execFileSync(process.execPath, ['-e', code], { cwd: ROOT, encoding: 'utf8' });
  expect(printed.split('\n')).toEqual(
    expect.arrayContaining([
      'before use 0',
      'api: the result of GET /good is not fully described: the $ref "#/none" leads nowhere.',
      'api: xml is left out: its body is a structure in application/xml, and only JSON and forms can be written.',
      'api: POST /far is left out: the $ref "far.json" leads to another file, so spec must be a path or a URL.',
      expect.stringMatching(/^Functions: 1\./),
      'libraries 0',
    ]),
  );
});

it('reads the unquoted numbers of a YAML enum with no type as numbers', async () => {
  const parameter = '{ name: n, in: query, schema: { enum: [1.0, 0.50, "1.0"] } }';
  const server = api.serve(
    save('enum.yaml', `openapi: 3.0\npaths: { /: { get: { parameters: [${parameter}] } } }`),
  );
  await valueOf(server, 'api.get({ n = 1 }) api.get({ n = 0.5 }) api.get({ n = "1.0" })');
  expect(api.urls).toEqual(['/?n=1', '/?n=0.5', '/?n=1.0']);
});
