import type { Auth } from 'yith';
import { toolText } from '../../support/servers';
import { content, describeApi, errorOf, json, param, STRING, table, useApi, valueOf } from './stand-in';

const api = useApi();
const elsewhere = useApi();
const TOKEN = 's3cret/t0ken+value';
const KEY = 'query-key-1234';
const CREDENTIALS = {
  headers: { Authorization: `Bearer ${TOKEN}`, 'X-Tenant': 'acme-corp' },
  query: { api_key: KEY },
};
const SPEC = describeApi({
  'GET /{owner}/list': {
    operationId: 'list',
    parameters: [
      param('owner', 'path'),
      param('X-Tenant', 'header'),
      param('api_key', 'query'),
      param('filter', 'query', { type: 'object' }),
    ],
  },
  'GET /me': { operationId: 'me' },
  'POST /make': {
    operationId: 'make',
    requestBody: content(table({ owner: STRING }, { required: ['owner'], additionalProperties: true })),
  },
  'POST /chat': { operationId: 'chat', parameters: [param('token', 'header', STRING, { required: true })] },
});
const as = (subject: string, claims = {}) => ({ auth: { subject, ...claims } });

it('sets headers, query and fixed arguments for each caller', async () => {
  const server = api.serve(SPEC, {
    headers: async (auth) => ({ 'x-tenant': `of ${auth?.subject}` }),
    query: (auth) => ({ api_key: `key-${auth?.subject}` }),
    fixed: (auth) => ({ owner: (auth as Auth).team }),
  });
  await valueOf(server, 'api.list({ ["X-Tenant"] = "mine", api_key = "mine" })', as('ann', { team: 'a' }));
  await valueOf(server, 'api.make()', as('bob', { team: 'b' }));
  expect(api.seen).toMatchObject([
    { url: '/a/list?api_key=key-ann', headers: { 'x-tenant': 'of ann' } },
    { url: '/make?api_key=key-bob', text: '{"owner":"b"}' },
  ]);
});

it('makes no call that needs a fixed argument which this caller lacks', async () => {
  const server = api.serve(SPEC, { fixed: (auth) => ({ owner: auth?.team }) });
  expect(await server.evaluate('api.me() api.make()', as('ann'))).toMatchObject({
    error: { message: expect.stringContaining('has no owner for this caller') },
    calls: [{ outcome: 'completed' }, { outcome: 'refused' }],
  });
});

it('hides what the author sets, and lets no script give it by another way', async () => {
  const server = api.serve(SPEC, { ...CREDENTIALS, fixed: { owner: 'acme', token: null } });
  expect(await toolText(server, 'docs', { name: 'api' })).not.toMatch(/owner\b[?: ]|Tenant|api_key|token/);
  expect(await errorOf(server, 'api.list({ owner = "x" })')).toMatch(/unknown field args\.owner/);
  for (const call of [
    'list({ filter = { api_key = "x" } })',
    'list({ filter = { ["owner[]"] = "x" } })',
    'make({ owner = "x" })',
    'make({ Owner = "x" })',
  ])
    expect(await errorOf(server, `api.${call}`)).toMatch(/is set by the server|unknown field/);
  await valueOf(server, 'api.chat()');
  expect(api.seen.map(({ headers }) => headers.token)).toEqual([undefined]);
});

it.each([200, 401, 500])(
  'keeps credentials out of a reply with status %i that repeats them',
  async (status) => {
    api.answer = ({ url, headers }, response) => {
      const escaped = JSON.stringify(TOKEN).replace('/', '\\/').replace('+', '\\u002B');
      const echo = JSON.stringify({ url, headers, link: encodeURIComponent(TOKEN) });
      response.writeHead(status, { 'Content-Type': 'application/json' }).end(`[${echo},${escaped}]`);
    };
    const result = await api.serve(SPEC, CREDENTIALS).evaluate('return api.me()');
    expect(JSON.stringify([result, api.logged])).not.toMatch(/s3cret|query-key/);
    expect(result.text).toContain('***');
    expect(result.text.includes('acme-corp')).toBe(status === 200);
  },
);

it('leaves data alone that only serves to log in, or whose name only looks like a key', async () => {
  const record = { by: 'ann@example.com', to: 'production', user: 12345678, zone: 'Europe/London' };
  api.answer = (_, response) => json(response, record);
  const headers = {
    'X-Auth-Email': record.by,
    'X-Project-Key': record.to,
    'X-Auth-User-Id': '12345678',
    Cookie: 'sid=abcdefgh; tz=Europe/London',
  };
  const server = api.serve(SPEC, { headers, query: { keyword: record.to } });
  expect((await server.evaluate('return api.me()')).text).toBe(JSON.stringify(record));
});

it.each([
  ['X-Api-Key', '12345678', '[12345678,9123456789,"a12345678"]', ['***', 9123456789, 'a***']],
  ['X-AuthToken', 'nabcdefgh', '["\\nabcdefgh","nabcdefgh"]', ['\nabcdefgh', '***']],
  ['X-Session-Id', '"abcdefgh"', '["abcdefgh","\\"abcdefgh\\""]', ['abcdefgh', '***']],
  ['Cookie', 'd=a1b2c3d4e5f6g7h8; JSESSIONID=abcdefgh', '["a1b2c3d4e5f6g7h8","abcdefgh"]', ['***', '***']],
])('hides %s: %s without breaking JSON, and says so', async (name, secret, body, value) => {
  api.answer = (_, response) => response.writeHead(200, { 'Content-Type': 'application/json' }).end(body);
  expect(await api.serve(SPEC, { headers: { [name]: secret } }).evaluate('return api.me()')).toMatchObject({
    value,
    text: expect.stringContaining('note: api.me returned *** in place of a credential'),
  });
});

it('keeps long JSON whole wherever a credential falls in it', async () => {
  api.answer = (_, response) => json(response, Array(30_000).fill(['\\"12345678', 12345678]).flat());
  const server = api.serve(SPEC, { query: { key: '12345678' } });
  expect(await valueOf(server, 'return table.concat(api.me()) == ([[\\"******]]):rep(30000)')).toBe(true);
});

it.each(['s3cret&#x2F;t0ken&#43;value', 's3cret%252Ft0ken%252Bvalue'])(
  'knows a credential as %s',
  async (form) => {
    api.answer = (_, response) => response.writeHead(401).end(form);
    const server = api.serve(SPEC, CREDENTIALS);
    expect(await errorOf(server, 'api.me()')).toMatch(/Unauthorized: \*\*\*$/);
    api.answer = (_, response) => json(response, {}, 302, { Location: `${elsewhere.url}/?to=${form}` });
    expect(await errorOf(server, 'api.me()')).toMatch(/would take a credential/);
  },
);

it('finds a credential wherever it falls in a long reply', async () => {
  api.answer = (_, response) => response.end(`${TOKEN}.`.repeat(60_000));
  expect(await valueOf(api.serve(SPEC, CREDENTIALS), 'return api.me() == ("***."):rep(60000)')).toBe(true);
});

it('sends the login of a baseUrl as Basic, and hides its password', async () => {
  api.answer = (_, response) => json(response, 'wrong: pass-word-1', 401);
  const server = api.serve(SPEC, { baseUrl: api.url.replace('//', '//ann:pass-word-1@') });
  expect(await errorOf(server, 'api.me()')).toMatch(/wrong: \*\*\*/);
  expect(api.last.headers.authorization).toBe(`Basic ${btoa('ann:pass-word-1')}`);
});

it('does not quote a header that cannot be sent', async () => {
  const result = await api
    .serve(SPEC, { headers: () => ({ Authorization: `${TOKEN}\nx` }) })
    .evaluate('api.chat()');
  expect(result).toMatchObject({
    text: expect.stringContaining('option headers'),
    calls: [{ outcome: 'refused' }],
  });
  expect(JSON.stringify([result, api.logged])).not.toContain('s3cret');
});

it('follows a read to another origin with nothing of the author, even on the way back', async () => {
  api.answer = ({ url }, response) =>
    json(response, 'here', url === '/back' ? 200 : 302, { Location: `${elsewhere.url}${url}&signed=1` });
  elsewhere.answer = (_, response) => json(response, {}, 302, { Location: `${api.url}/back` });
  expect(await valueOf(api.serve(SPEC, CREDENTIALS), 'return api.me()')).toBe('here');
  expect(elsewhere.urls).toEqual(['/me?signed=1']);
  expect(JSON.stringify([elsewhere.last, api.last])).not.toMatch(/s3cret|acme|query-key/);
});

it('takes neither a write nor a credential in a path to another origin', async () => {
  api.answer = (_, response) => json(response, {}, 307, { Location: `${elsewhere.url}/${KEY}` });
  const server = api.serve(SPEC, CREDENTIALS);
  expect(await server.evaluate('api.make({ owner = "a" })')).toMatchObject({
    calls: [{ outcome: 'failed' }],
  });
  expect(await errorOf(server, 'api.me()')).toMatch(/would take a credential/);
  expect(elsewhere.seen).toEqual([]);
});
