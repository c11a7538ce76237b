import { until } from '../support/processes';
import { shopServer } from '../support/shop';
import { RUNAWAY_LIMITS, RUNAWAYS } from './runaways';

describe('a runaway script', () => {
  // Only what must outlast the clock is raced against it, so that a loaded machine cannot change a cause.
  const hasty = shopServer({ limits: { ...RUNAWAY_LIMITS, timeoutMs: 300 } });
  const patient = shopServer({ limits: { ...RUNAWAY_LIMITS, timeoutMs: 50_000 } });
  afterAll(() => Promise.all([hasty.close(), patient.close()]));

  it.each(RUNAWAYS)('ends by naming its cause, and harms nothing else: $name', async ({ code, cause }) => {
    const server = cause.test('timeoutMs') ? hasty : patient;
    const [runaway, bystander] = await Promise.all([
      server.evaluate(code),
      patient.evaluate('add({a = 1, b = 2}).sum'),
    ]);
    expect(runaway.error?.message).toMatch(cause);
    expect(bystander.value).toBe(3);
    expect((await server.evaluate('1')).error?.kind).not.toBe('internal');
  });

  it('keeps what it printed and called, and lets the server answer meanwhile', async () => {
    const controller = new AbortController();
    let calls = 0;
    const server = shopServer({ aroundCall: (_call, next) => (calls++, next()) });
    const running = server.evaluate('print("so far") echo(1); ("a"):rep(1e4):find(".-.-.-.-b")', controller);
    await until(() => calls);
    expect((await server.callTool('list', {})).isError).toBeFalsy();
    expect((await server.evaluate('echo(2)')).value).toBe(2);
    controller.abort();
    expect(await running).toMatchObject({
      output: 'so far\n',
      calls: [{ name: 'echo' }],
      error: { kind: 'cancelled' },
    });
    await server.close();
  });
});

describe('the memory limit', () => {
  const server = shopServer({
    limits: { memoryMb: 32, sandboxes: 1 },
    prelude: 'function keep(x) return function() return x end end',
  });
  afterAll(() => server.close());

  it.each([
    'local t = {} for i = 1, 1e9 do t[i] = {i} end',
    'local t = {} for i = 1, 1e9 do t[i] = (i .. "x"):rep(500):upper() end',
    'pcall(string.rep, "x", 4e7)',
    'coroutine.resume(coroutine.create(string.rep), "x", 4e7)',
  ])('ends %s, with its line and its output', async (code) => {
    expect(await server.evaluate(`print("before")\n${code}`)).toMatchObject({
      output: 'before\n',
      error: { kind: 'memory', line: 2 },
    });
  });

  it.each([
    'for i = 1, 1e6 do local t = {i, {}} end',
    'for i = 1, 100 do local s = (i .. "x"):rep(2e6):upper() end',
    'local ids = {} for i = 1, 40 do ids[i] = echo({id = ("i"):rep(36), rest = ("x"):rep(1e6)}).id end',
  ])('does not count the garbage of %s', async (code) => {
    expect((await server.evaluate(code)).error).toBeUndefined();
  });

  it('does not count what an earlier script held', async () => {
    const fill = 'local t = {} for i = 1, 20 do t[i] = (i .. "x"):rep(4e5):upper() end';
    for (const ending of ['kept = t', 'keep(t)', 'error(setmetatable(t, {__tostring = type}))', '']) {
      expect((await server.evaluate(`${fill} ${ending}`)).error?.kind).not.toBe('memory');
    }
  });
});
