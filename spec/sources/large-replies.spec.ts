import { setTimeout as sleep } from 'node:timers/promises';
import { OpenApiService } from 'yith';
import { until } from '../support/processes';
import { useScripted } from './mcp/scripted';
import { content, describeApi, json, useApi } from './openapi/stand-in';

const api = useApi();
const mount = useScripted();
const limits = { inFlightBytes: 4_000_000 };
const WIDE = 'local t = {} for i = 1, 20000 do t["k" .. i] = i end';
const wide = Object.fromEntries(Array.from({ length: 20_000 }, (_, n) => [`k${n + 1}`, n + 1]));
const spec = describeApi({
  'GET /rows': { operationId: 'rows' },
  'POST /rows': { operationId: 'save', requestBody: content({ type: 'object', additionalProperties: true }) },
});

describe("other servers' large replies", () => {
  beforeEach(() => (api.answer = (_seen, response) => json(response, ['x'.repeat(2e6)])));

  it('share inFlightBytes across services and evaluations, and hold up no small reply', async () => {
    // `paging` sees a reply after it is parsed and before it is passed on.
    const held: (() => void)[] = [];
    const paging = () => new Promise<undefined>((end) => held.push(() => end(undefined)));
    const services = [new OpenApiService({ namespace: 'api', spec, baseUrl: api.url, paging })];
    const server = mount({}, {}, { services, limits });
    const ended: unknown[] = [];
    const run = (code) => server.evaluate(code).then(({ value }) => ended.push(value));
    const runs = [run('return #api.rows()[1]'), run('return #api.rows()[1]')];
    await until(() => api.seen.length === 2 && held.length > 0);
    await run('return #up.act({ size = 10 })');
    runs.push(run('return #up.act({ size = 3000000 })'));
    await until(() => server.seen('call').length === 2);
    await sleep(300);
    expect([held.length, ended]).toEqual([1, [10]]);
    held[0]!();
    await until(() => held.length === 2);
    held[1]!();
    await Promise.all(runs);
    expect(ended.sort()).toEqual([10, 2e6, 2e6, 3e6]);
  });

  it('get through when the arguments of their calls fill the room', async () => {
    const server = mount({}, {}, { limits });
    const code = 'return #up.act({ size = 3000000, filler = ("x"):rep(3000000) })';
    const results = await Promise.all([server.evaluate(code), server.evaluate(code)]);
    expect(results.map(({ value }) => value)).toEqual([3e6, 3e6]);
  });

  it('take no room while a hook keeps them', async () => {
    let kept = 0;
    const aroundCall = async (_call, next) => {
      const value = await next();
      kept += 1;
      await until(() => kept === 3);
      return value;
    };
    const server = api.serve(spec, {}, { limits, aroundCall });
    const results = await Promise.all([1, 2, 3].map(() => server.evaluate('return #api.rows()[1]')));
    expect(results.map(({ value }) => value)).toEqual([2e6, 2e6, 2e6]);
  });
});

describe('a table with thousands of keys', () => {
  it('reaches an MCP server whole', async () => {
    const server = mount();
    await server.evaluate(`${WIDE} up.act(t) up.act({ inner = t })`);
    expect(server.seen('args')).toEqual([wide, { inner: wide }]);
  });

  it('reaches a REST API whole', async () => {
    await api.serve(spec).evaluate(`${WIDE} api.save(t) api.save({ inner = t })`);
    expect(api.seen.map(({ text }) => JSON.parse(text))).toEqual([wide, { inner: wide }]);
  });

  it('is an ordinary object to a hook on its way there', async () => {
    const seen: unknown[] = [];
    const aroundCall = ({ args }, next) => (seen.push(args[0].inner.k20000), next());
    await mount({}, {}, { aroundCall }).evaluate(`${WIDE} up.act({ inner = t })`);
    expect(seen).toEqual([20_000]);
  });
});
