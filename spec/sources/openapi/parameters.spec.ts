import fc from 'fast-check';
import { luaString } from '../../../lib/text/lua-names';
import {
  describeApi,
  errorOf,
  INTEGER,
  listOf,
  param,
  STRING,
  table,
  useApi,
  valueOf,
  content,
} from './stand-in';

const api = useApi();
const serve = (path: string, parameters: object[], options = {}) =>
  api.serve(describeApi({ [`GET ${path}`]: { operationId: 'get', parameters } }), options);

it.each([
  ['path', 'simple', false, '/a,b%2Cc', '/R,1'],
  ['path', 'simple', true, '/a,b%2Cc', '/R=1'],
  ['path', 'label', false, '/.a,b%2Cc', '/.R,1'],
  ['path', 'label', true, '/.a.b%2Cc', '/.R=1'],
  ['path', 'matrix', false, '/;v=a,b%2Cc', '/;v=R,1'],
  ['path', 'matrix', true, '/;v=a;v=b%2Cc', '/;R=1'],
  ['query', undefined, undefined, '/?v=a&v=b%2Cc', '/?R=1'],
  ['query', 'form', false, '/?v=a,b%2Cc', '/?v=R,1'],
  ['query', 'spaceDelimited', false, '/?v=a%20b%2Cc', '/?v=R%201'],
  ['query', 'pipeDelimited', undefined, '/?v=a%7Cb%2Cc', '/?v=R%7C1'],
  ['query', 'deepObject', true, '/?v%5B0%5D=a&v%5B1%5D=b%2Cc', '/?v%5BR%5D=1'],
])('writes a list and a table in the %s as %s, explode %s', async (where, style, explode, ...urls) => {
  const server = serve(where === 'path' ? '/{v}' : '/', [param('v', where, {}, { style, explode })]);
  await valueOf(server, 'api.get({ v = { "a", "b,c" } }) api.get({ v = { R = 1 } })');
  expect(api.urls).toEqual(urls);
});

it('writes headers, cookies, JSON and reserved characters', async () => {
  const server = serve(
    '/',
    [
      param('X-Tags', 'header', listOf(STRING)),
      param('theme', 'cookie'),
      { name: 'where', in: 'query', ...content(table({ n: INTEGER })) },
      param('to', 'query', STRING, { allowReserved: true }),
    ],
    { headers: { Cookie: 'session=abc' } },
  );
  await valueOf(
    server,
    'api.get({ ["X-Tags"] = { "a", "é" }, theme = "x; session=y", where = { n = 1 }, to = "a/b?c&d#e" })',
  );
  expect(api.last.url).toBe('/?where=%7B%22n%22%3A1%7D&to=a/b?c%26d%23e');
  expect(Buffer.from(api.last.headers['x-tags'] as string, 'latin1').toString()).toBe('a,é');
  expect(api.last.headers.cookie).toBe('session=abc; theme=x%3B%20session%3Dy');
});

it('delivers any text as it was given, or sends nothing', async () => {
  const server = serve('/a/{p}/b', [param('p', 'path'), param('q', 'query')]);
  const piece = fc.constantFrom(
    ...'. .. / \\ %2e %2F % ? # & = ; + é @ : { } a'.split(' '),
    ' ',
    '\n',
    '\r',
    '\t',
    '\0',
  );
  const texts = fc.sample(fc.string({ unit: piece, maxLength: 4 }), { seed: 14, numRuns: 300 });
  const made = await valueOf(
    server,
    `local made = {}
     for _, text in ipairs({ ${texts.map(luaString).join(', ')} }) do
       if pcall(api.get, { p = text, q = text }) then made[#made + 1] = text end
     end
     return made`,
  );
  const arrived = api.seen.map(({ url }) => {
    const { pathname, searchParams } = new URL(url, api.url);
    return [pathname.split('/').map(decodeURIComponent), [...searchParams]];
  });
  expect(arrived).toEqual((made as string[]).map((text) => [['', 'a', text, 'b'], [['q', text]]]));
  expect(arrived.length).toBeGreaterThan(200);
});

it.each(['', '.', '..', '../admin', 'a/..', '..\\admin', '..;x'])('refuses %j in a path', async (text) => {
  const server = serve('/a/{p}', [param('p', 'path')]);
  expect(await errorOf(server, `api.get({ p = ${luaString(text)} })`)).toMatch(
    /args\.p cannot .* another path/,
  );
  expect(api.seen).toEqual([]);
});

it('keeps slashes only where the description allows them, and never into a longer path', async () => {
  const parameters = [param('ref', 'path', STRING, { 'x-multi-segment': true })];
  const server = api.serve(
    describeApi({
      'GET /branches/{ref}': { operationId: 'branch', parameters },
      'GET /branches/{ref}/protection': { parameters },
      'GET /files/{path+}': { operationId: 'file' },
    }),
  );
  await valueOf(server, 'api.branch({ ref = "a/b c" }) api.branch({ ref = "a/protection" })');
  await valueOf(server, 'api.file({ path = "x/y?" }) api.file({ path = "" })');
  expect(api.urls).toEqual(['/branches/a/b%20c', '/branches/a%2Fprotection', '/files/x/y%3F', '/files/']);
  for (const ref of ['a/../b', '/a', 'a//b'])
    expect(await errorOf(server, `api.branch({ ref = "${ref}" })`)).toMatch(/another path/);
});

it('refuses a header of several lines, and a parameter too long for any server', async () => {
  const server = serve('/', [param('note', 'header'), param('q', 'query')]);
  expect(await errorOf(server, 'api.get({ note = "a\\r\\nX-Admin: 1" })')).toMatch(/args\.note .* one line/);
  expect(await errorOf(server, 'api.get({ q = ("x"):rep(1e6) })')).toMatch(/args\.q is too long/);
  expect(api.seen).toEqual([]);
});

it('offers no header that says where a request goes or ends', async () => {
  const server = serve(
    '/',
    ['Host', 'Content-Length', 'Authorization'].map((name) => param(name, 'header')),
  );
  expect(await errorOf(server, 'api.get({ Host = "other" })')).toMatch(/unknown field args\.Host/);
});

it('tells parameters of one name apart, and takes those of the path too', async () => {
  const spec = describeApi({ 'GET /{id}': { operationId: 'get', parameters: [param('id', 'query')] } });
  Object.assign(spec.paths['/{id}']!, {
    parameters: [param('id', 'path', INTEGER), param('id', 'query', INTEGER)],
  });
  await valueOf(api.serve(spec), 'api.get({ id = 1, id_query = "b" })');
  expect(api.urls).toEqual(['/1?id=b']);
});

it('keeps the path of a description from changing the host', async () => {
  await valueOf(serve('//other.invalid/a?fixed=1#part', [param('q', 'query')]), 'api.get({ q = "x" })');
  expect(api.urls).toEqual(['//other.invalid/a?fixed=1&q=x']);
});

it('keeps slashes in the middle of a path from reaching another route', async () => {
  const spec = describeApi({
    'GET /w/{p+}/info': { operationId: 'get' },
    'GET /w/{p}/secret/{part}': {},
    'GET /w/admin/keys/info': {},
    'GET /w/teams/{id}/info': { operationId: 'team' },
  });
  await valueOf(
    api.serve(spec, { operations: ['get', 'team'] }),
    'for _, p in ipairs({ "a/b", "a/secret", "a/b/secret", "admin/keys", "teams/1" }) do api.get({ p = p }) end',
  );
  expect(api.urls).toEqual(
    ['a/b', 'a%2Fsecret', 'a%2Fb%2Fsecret', 'admin%2Fkeys', 'teams/1'].map((p) => `/w/${p}/info`),
  );
});

it.each([
  ['query', { style: 'pipeDelimited' }, '|'],
  ['query', { style: 'spaceDelimited' }, ' '],
  ['query', { explode: false, allowReserved: true }, ','],
  ['header', {}, ','],
  ['path', { style: 'label', explode: true }, '.'],
])('refuses an item that would arrive as two in the %s with %j', async (where, style, mark) => {
  const server = serve(where === 'path' ? '/{v}' : '/', [param('v', where, {}, style)]);
  expect(await errorOf(server, `api.get({ v = { "a${mark}b", "c" } })`)).toContain(
    `v cannot hold "a${mark}b", as the API would split it at "${mark}".`,
  );
  await valueOf(server, `api.get({ v = "a${mark}b" })`);
  expect(api.seen).toHaveLength(1);
});
