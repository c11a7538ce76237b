import { Doc, Int, LuaFunction, LuaService, Param } from 'yith';
import { until } from '../support/processes';
import { Shop, shopServer } from '../support/shop';

/** Proves overlap without a clock: a call returns only when enough others are in flight with it. */
class Meeting extends LuaService {
  waiting: (() => void)[] = [];
  signals: AbortSignal[] = [];
  mostAtOnce = 0;

  @LuaFunction({ returns: () => Int, effect: 'read' })
  @Doc('Return the value once this many calls are waiting, the last caller first.')
  async meet(@Param('count') count: number, @Param('value') value: number): Promise<number> {
    this.signals.push(this.context.signal);
    await new Promise<void>((resolve) => {
      this.mostAtOnce = Math.max(this.mostAtOnce, this.waiting.unshift(resolve));
      if (this.waiting.length === count)
        setTimeout(() => this.waiting.splice(0).forEach((release) => release()), 5);
    });
    return value;
  }
}

const meeting = new Meeting();
const server = shopServer({ services: [new Shop(), meeting] });
beforeEach(() => Object.assign(meeting, { waiting: [], signals: [], mostAtOnce: 0 }));
afterAll(() => server.close());

const range = (count: number) => Array.from({ length: count }, (_, index) => index + 1);

describe('parallel and parallel_map', () => {
  it.each([
    [`parallel_map({${range(8)}}, function(n) return meet(8, n) end)`, range(8)],
    [
      'parallel({ function() return meet(2, meet(2, 1)) end, function() return meet(2, meet(2, 2)) end })',
      [1, 2],
    ],
    [
      'parallel({ a = function() return meet(2, 1) end, b = function() return meet(2, 2) end })',
      { a: 1, b: 2 },
    ],
    [
      'parallel_map({ 10, 20 }, function(a) return parallel_map({ 1, 2 }, function(b) return meet(4, a + b) end) end)',
      [
        [11, 12],
        [21, 22],
      ],
    ],
    ['parallel_map({ 1, 2 }, function(n) return select(2, pcall(meet, 2, n)) end)', [1, 2]],
    [
      'parallel_map({ 1, 2 }, function(n) return setmetatable({}, { __index = function() return meet(2, n) end }).x end)',
      [1, 2],
    ],
    [
      'coroutine.wrap(function() coroutine.yield(parallel_map({ 1, 2 }, function(n) return meet(2, n) end)) end)()',
      [1, 2],
    ],
    [
      '(("a"):gsub(".", function() return parallel_map({ 1, 2 }, function(n) return meet(2, n) end)[2] end))',
      '2',
    ],
  ])('overlap the calls and keep the order in %s', async (code, value) => {
    expect(await server.evaluate(code)).toMatchObject({ ok: true, value });
  });

  it.each([
    ['parallel({})', []],
    ['parallel_map({}, error)', []],
    ['parallel_map({ 1, 2, 3 }, function(n) if n == 2 then return false, 1 end end)', [null, false, null]],
    ['parallel_map({ "a", "b" }, function(item, index) return item .. index end)', ['a1', 'b2']],
    ['parallel_map({ "a", "b" }, echo)', ['a', 'b']],
    ['parallel_map({ 1, 2 }, function(n) return n == 1 and pcall(fail) or n end)', [1, 2]],
    [
      'parallel_map({ 1, 2 }, function(n) local t = { 3, n } table.sort(t, function(a, b) return slow(1, a) < b end) return slow(1, t) end)',
      [
        [1, 3],
        [2, 3],
      ],
    ],
    [
      'parallel_map({ 1, 2 }, function(n) local g = coroutine.wrap(function() coroutine.yield(slow(1, n)) return slow(1, 0) end) return g() .. g() end)',
      ['10', '20'],
    ],
    [
      'local co return parallel({ function() co = coroutine.running() return slow(1, "a") end, function() return coroutine.resume(co, "b") end })',
      ['a', true],
    ],
    ['local t = {} for i = 1, 20000 do t[i] = i end return #parallel_map(t, tostring)', 20000],
  ])('give the right results for %s', async (code, value) => {
    expect(await server.evaluate(code)).toMatchObject({ ok: true, value });
  });

  it.each([
    [', { limit = 3 }', 3, 9],
    ['', 64, 128],
    [', { limit = 100 }', 100, 100],
  ])('keep to the limit (%s)', async (options, limit, count) => {
    const { value } = await server.evaluate(
      `parallel_map({${range(count)}}, function(n) return meet(${limit}, n) end${options})`,
    );
    expect(value).toEqual(range(count));
    expect(meeting.mostAtOnce).toBe(limit);
  });

  it.each([
    ['parallel(print, print)', 'argument 1 must be a list of functions, got function'],
    ['parallel({ function() echo(1) end, 2 })', 'every item must be a function, got number'],
    ['parallel_map({ a = 1 }, echo)', 'must be a list'],
    ['parallel_map({ 1 })', 'argument 2 must be a function, got nil'],
    ['parallel_map({ 1 }, echo, 4)', '{ limit = 8 }'],
    ['parallel_map({ 1 }, echo, { limit = 0 })', 'at least 1'],
    ['parallel_map({ 1 }, echo, { concurrency = 2 })', 'unknown option concurrency'],
    ['parallel({ coroutine.yield })', 'attempt to yield from a parallel task'],
  ])('refuse %s, having called nothing', async (code, problem) => {
    const { error, calls } = await server.evaluate(code);
    expect(error?.message).toContain(problem);
    expect(calls).toEqual([]);
  });
});

describe('when a task fails', () => {
  it('no further call starts, those in flight settle, and the error has its own line', async () => {
    const { error, calls } = await server.evaluate(`parallel({
      function() parallel_map({ 1, 2 }, function(n) slow(30 * n, n) echo("too late") end) end,
      function() error({ reason = "first" }) end,
      function() echo("never started") end,
    })`);
    expect(error).toMatchObject({ line: 3, message: expect.stringContaining('{reason = "first"}') });
    expect(calls.map(({ name, outcome }) => [name, outcome])).toEqual([
      ['slow', 'completed'],
      ['slow', 'completed'],
    ]);
  });

  it('pcall gets the very error, and the script carries on', async () => {
    const code = `local mine = {}
      local ok, e = pcall(parallel, { function() return slow(5, 1) end, function() error(mine) end })
      return { ok, e == mine, parallel_map({ 7 }, echo)[1] }`;
    expect((await server.evaluate(code)).value).toEqual([false, true, 7]);
  });
});

describe('cancelling', () => {
  it('aborts every call in flight', async () => {
    const controller = new AbortController();
    const running = server.evaluate(
      'parallel_map({ 1, 2, 3 }, function(n) return meet(4, n) end)',
      controller,
    );
    await until(() => meeting.signals.length === 3);
    controller.abort();
    expect((await running).error?.kind).toBe('cancelled');
    expect(meeting.signals.map(({ aborted }) => aborted)).toEqual([true, true, true]);
  });
});
