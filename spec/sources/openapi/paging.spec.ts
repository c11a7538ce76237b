import { SchemaService } from 'yith';
import { toolText } from '../../support/servers';
import { describeApi, errorOf, INTEGER, json, param, useApi, valueOf } from './stand-in';

const api = useApi();
const elsewhere = useApi();
const parameters = [param('page', 'query', INTEGER), param('state', 'query'), param('after', 'query')];
const SPEC = describeApi({
  'GET /items': { operationId: 'list', parameters },
  'POST /items': { operationId: 'make' },
});

/** Two items on each page. As on GitHub, a link has another path than the operation. */
function pages(last: number, wrap = (items: number[]): unknown => items) {
  api.answer = ({ query }, response) => {
    const page = Number(query.get('page') ?? 1);
    query.set('page', String(page + 1));
    query.delete('key');
    const next = page < last ? `, </by-id/7?${query}>; title="a, rel=prev"; rel="next last"` : '';
    json(response, wrap([2 * page - 1, 2 * page]), 200, { Link: `</by-id/7?a=1,2>; rel=first${next}` });
  };
}

describe('all_pages', () => {
  it('follows Link headers, each page as a call with the credentials', async () => {
    pages(3);
    const result = await api
      .serve(SPEC, { query: { key: 'k' } })
      .evaluate('return all_pages(api.list, { state = "a" })');
    expect([result.text, result.calls.length]).toEqual(['[1,2,3,4,5,6]', 3]);
    expect(api.urls).toEqual([
      '/items?state=a&key=k',
      '/by-id/7?state=a&page=2&key=k',
      '/by-id/7?state=a&page=3&key=k',
    ]);
  });

  it('is named in the docs of a function that takes a page, and of no other', async () => {
    const server = api.serve(SPEC);
    expect(await toolText(server, 'docs', { name: 'api.list' })).toContain('all_pages(api.list, args)');
    expect(await toolText(server, 'docs', { name: 'api.make' })).not.toContain('all_pages');
  });

  it('works in parallel tasks, and over many pages', async () => {
    pages(400);
    const code =
      'return parallel_map({ 1, 399 }, function(page) return #all_pages(api.list, { page = page }) end)';
    expect(await valueOf(api.serve(SPEC), code)).toEqual([800, 4]);
  });

  it('unwraps a list, and says so when the pages hold less than the stated total', async () => {
    const server = api.serve(SPEC);
    pages(2, (items) => ({ total_count: 4, warnings: [], items }));
    expect((await server.evaluate('return all_pages(api.list)')).text).toBe('[1,2,3,4]');
    pages(2, (runs) => ({ total_count: 5000, runs }));
    expect((await server.evaluate('return all_pages(api.list)')).text).toMatch(
      /note: api\.list counts 5000 items.* only 4/,
    );
  });

  it("follows the author's paging, by arguments or by a URL", async () => {
    api.answer = ({ query }, response) => {
      const at = Number(query.get('after') ?? 0);
      json(response, { result: { rows: [at] }, cursor: at < 2 ? String(at + 1) : null });
    };
    for (const next of [(after: string) => ({ after }), (after: string) => `/items?after=${after}`]) {
      const server = api.serve(SPEC, {
        paging: ({ body }: any) => ({ items: 'result.rows', next: body.cursor && next(body.cursor) }),
      });
      expect(await valueOf(server, 'return all_pages(api.list)')).toEqual([0, 1, 2]);
      expect((await server.evaluate('api.list()')).text).toContain('all_pages(api.list, args)');
    }
  });

  it('leaves the next page to the usual signs if paging only names the list, and awaits it', async () => {
    const server = api.serve(SPEC, { paging: async () => ({ items: 'users' }) });
    pages(2, (users) => ({ users, groups: [] }));
    expect(await valueOf(server, 'return all_pages(api.list)')).toEqual([1, 2, 3, 4]);
    api.answer = (_, response) => json(response, { users: [1], groups: [], has_more: true });
    expect(await errorOf(server, 'all_pages(api.list)')).toMatch(/has_more shows/);
  });

  it('sets fixed parameters on every page', async () => {
    api.answer = ({ query }, response) =>
      json(response, [1], 200, query.has('page') ? {} : { Link: '<?state=other&page=2>; rel=next' });
    await valueOf(api.serve(SPEC, { fixed: { state: 'a b', after: 'x' } }), 'all_pages(api.list)');
    expect(api.urls).toEqual(['/items?state=a%20b&after=x', '/items?page=2&state=a%20b&after=x']);
  });

  it('takes the next address from a body before credentials are hidden', async () => {
    api.answer = ({ url }, response) =>
      json(response, { data: [1], to: url === '/items' && '/t0ken-value/2' });
    const headers = { Authorization: 'Bearer t0ken-value' };
    await valueOf(
      api.serve(SPEC, { headers, paging: ({ body }: any) => ({ next: body.to }) }),
      'all_pages(api.list)',
    );
    expect(api.urls).toEqual(['/items', '/t0ken-value/2']);
  });

  it.each([
    [200, { errors: ['slow down'] }, /has its list in errors/],
    [202, undefined, /HTTP 202 with no content/],
    [204, undefined, /^\[1\]$/],
  ])('judges a later page of %i %j', async (status, body, text) => {
    api.answer = ({ url }, response) =>
      url === '/2'
        ? json(response, body, status)
        : json(response, { users: [1] }, 200, { Link: '</2>; rel=next' });
    expect((await api.serve(SPEC).evaluate('return all_pages(api.list)')).text).toMatch(text);
  });

  it.each([
    ...['since', 'before', 'max_id', 'from', 'p', 'currentPage', 'limit'].map(
      (name) => [name, '', true] as const,
    ),
    ['limit', 'limit = 2', true],
    ['limit', 'limit = 3', false],
    ['colour', '', false],
  ])('with the parameter %s and { %s }, doubts a list with no sign: %s', async (name, args, isNoted) => {
    api.answer = (_, response) => json(response, [1, 2]);
    const spec = describeApi({
      'GET /a': { operationId: 'list', parameters: [param(name, 'query', INTEGER)] },
    });
    const { text } = await api.serve(spec).evaluate(`return all_pages(api.list, { ${args} })`);
    expect(text).toMatch(isNoted ? /gave no sign/ : /^\[1,2\]$/);
  });

  it.each([
    ['a list of links', { items: [1], links: [{ rel: 'next', href: '/2' }] }, () => ({}), /next shows/],
    ['a last key', { Items: [1], LastEvaluatedKey: { id: 1 } }, () => ({}), /LastEvaluatedKey shows/],
    ['a circle', [1], () => ({ Link: '</items?page=1>; rel="next"' }), /never end/],
    ['another origin', [1], () => ({ Link: `<${elsewhere.url}/items>; rel="next"` }), /not the API's origin/],
    ['a flag with no link', { data: [1], has_more: true }, () => ({}), /has_more shows .* page or after/],
    ['a cursor with no link', { members: [1], meta: { next_cursor: 'a' } }, () => ({}), /next_cursor shows/],
    ['a total with no link', [1], () => ({ 'X-Total-Count': '2' }), /total count shows/],
    ['two lists', { a: [1], b: [2] }, () => ({}), /the lists a and b/],
    ['a record', { id: 1, labels: [] }, () => ({}), /not a list/],
  ])('fails, and returns no part, on %s', async (_, body, headers, message) => {
    api.answer = (_, response) => json(response, body, 200, headers());
    expect(await errorOf(api.serve(SPEC), 'return all_pages(api.list)')).toMatch(message);
    expect(elsewhere.seen).toEqual([]);
  });

  it('fails at maxCalls, and when a later page does', async () => {
    pages(9);
    const limited = api.serve(SPEC, {}, { limits: { maxCalls: 3 } });
    expect(await limited.evaluate('return pcall(all_pages, api.list)')).toMatchObject({
      error: { kind: 'call-limit' },
    });
    api.answer = ({ url }, response) =>
      json(response, [1], url === '/items' ? 200 : 500, { Link: '</2>; rel=next' });
    expect(await errorOf(api.serve(SPEC), '\nreturn all_pages(api.list)')).toMatch(/HTTP 500/);
  });

  it('warns when an API that takes a page gives no sign of more', async () => {
    api.answer = (_, response) => json(response, [1]);
    expect((await api.serve(SPEC).evaluate('return all_pages(api.list)')).text).toMatch(
      /^\[1\]\nnote: .* only one/,
    );
  });

  it('takes only a function that reads and reports its pages', async () => {
    const server = api.serve(SPEC);
    expect(await errorOf(server, 'all_pages(api.make)')).toMatch(/only functions that read/);
    expect(await errorOf(server, 'all_pages(api_list)')).toMatch(/does not say where its pages are/);
    expect(await errorOf(server, 'all_pages({})')).toMatch(/must be an API function itself, got table/);
    expect(api.seen).toEqual([]);
  });

  it('is not answered page after page from a cache', async () => {
    pages(3);
    const cache = new Map<string, unknown>();
    const aroundCall = async ({ args }: any, next: any) => {
      const key = JSON.stringify(args);
      return cache.get(key) ?? cache.set(key, await next()).get(key);
    };
    const code = 'api.list() return #all_pages(api.list) + #all_pages(api.list)';
    expect((await api.serve(SPEC, {}, { aroundCall }).evaluate(code)).text).toBe('12');
  });

  it("gives way to an author's function of that name", async () => {
    const functions = [{ name: 'all_pages', description: 'Mine.', inputSchema: {}, handler: () => 'mine' }];
    const server = api.serve(SPEC, {}, { services: [new SchemaService({ functions })] });
    expect(await valueOf(server, 'return all_pages()')).toBe('mine');
    expect(await toolText(server, 'help')).not.toContain('all_pages(fn, args)');
    expect(await toolText(api.serve(SPEC), 'help')).toContain('all_pages(fn, args)');
  });
});

it.each([
  ['return #api.list()', true],
  ['print(("x"):rep(1e5)) return api.list()', true],
  ['for page = 1, 2 do api.list({ page = page }) end', true],
  ['api.list({ state = "a" }) for page = 2, 3 do api.list({ state = "b", page = page }) end', true],
  ['api.list() for page = 2, 3 do api.list({ page = page }) end', false],
  ['for page = 3, 1, -1 do api.list({ page = page }) end', false],
  ['api.list() all_pages(api.list)', false],
])('the note on unread pages after %s: %s', async (code, isNoted) => {
  pages(3);
  const { text } = await api.serve(SPEC).evaluate(code);
  expect(text.includes('note: api.list has more pages than the script read')).toBe(isNoted);
});

it.each([
  [{ startAt: 0, total: 500, issues: [1], warnings: [] }, true],
  [{ tracks: { items: [1], next: '/2', total: 900 } }, true],
  [{ a: [1], b: [], has_more: true }, true],
  [{ id: 'r', messages: [1], has_more: true }, true],
  [{ _embedded: { rows: [1] }, _links: { next: { href: '/2' } } }, true],
  [{ content: [1], last: false }, true],
  [{ values: [1], isLast: false }, true],
  [{ results: [1], page: 1, total_pages: 25 }, true],
  [{ data: [1], meta: { pagination: { page: 2, pageCount: 3 } } }, true],
  [{ startAt: 499, total: 500, issues: [1], warnings: [] }, false],
  [{ results: [1], page: 25, total_pages: 25 }, false],
  [{ content: [1], number: 24, last: true, totalPages: 25 }, false],
  [{ _embedded: { rows: [1] }, _links: { next: { href: null } } }, false],
  [{ id: 1, total: 500, items: [1] }, false],
  [{ id: 1, truncated: true, next: 2, tags: [] }, false],
  [{ order: { id: 1, total: 500, lines: [1] } }, false],
  [{ name: 'job', next: 'Monday', last: false }, false],
])('the note on unread pages for %j: %s', async (body, isNoted) => {
  api.answer = (_, response) => json(response, body);
  expect((await api.serve(SPEC).evaluate('api.list()')).text.includes('has more pages')).toBe(isNoted);
});
