import { createPool, runIn } from '../sandbox/pool-driver';

const pool = createPool({
  prelude: ['function broken(t)\n return t.a.b end function relay() return fail() end'],
});
afterAll(() => pool.close());

describe('a runtime error on line 2', () => {
  it.each([
    ['\nerror("boom")', 'boom'],
    ['\nerror("boom", 0)', 'boom'],
    ['\nerror({ code = 7 })', '{code = 7}'],
    ['\nerror(42)', '42'],
    ['\nerror()', 'an error with no message (nil)'],
    ['\nerror(setmetatable({}, { __tostring = function() return "mine" end }))', 'mine'],
    ['\nerror(setmetatable({}, { __tostring = error }))', 'an error value whose __tostring failed'],
    ['\nassert(false, "é\\255")', 'é\ufffd'],
    ['local function check() error("blame", 2) end\ncheck()', 'blame'],
    ['local function f()\nreturn error({}) end\nreturn f()', '{}'],
    ['local f = coroutine.wrap(function()\nerror("inner") end)\nf()', 'inner'],
    ['local f = coroutine.wrap(function()\nerror({ 1 }) end)\nf()', '{1}'],
    ['local f = coroutine.wrap(function()\nfail() end)\nf()', 'fail: out of stock'],
    ['local ok, e = pcall(function()\nerror("again") end)\nerror(e)', 'again'],
    ['pcall(fail)\nfail()', 'fail: out of stock'],
    ['\nreturn broken({})', "attempt to index a nil value (field 'a')"],
    ['\nreturn relay()', 'fail: out of stock'],
    ['\nload("error({})")()', '{}'],
    ['\nlocal function f() return 1 + f() end\nf()', 'stack overflow'],
  ])('has that line in %j', async (code, message) => {
    const origin = message === 'fail: out of stock' ? expect.any(Number) : undefined;
    expect((await runIn(pool, code)).outcome).toEqual({ kind: 'runtime', message, line: 2, origin });
  });

  it('has a message of bounded length', async () => {
    const { outcome } = await runIn(pool, 'error(("x"):rep(5e7))');
    expect(outcome.message).toHaveLength(24_003);
  });
});

describe('a script', () => {
  it.each([
    ['1 + 1', [2]],
    ['echo("a"), 2 -- both', ['a', 2]],
    ['-- a note\n{ 1 }', [[1]]],
    ['echo(1) echo(2)', []],
    ['print()', []],
    ['', []],
  ])('returns the value of a bare expression: %j', async (code, values) => {
    expect((await runIn(pool, code)).outcome).toEqual({ kind: 'returned', values });
  });

  it('has its syntax error reported as it was written', async () => {
    const { outcome } = await runIn(pool, 'x = 1\ny = = 2');
    expect(outcome).toEqual({ kind: 'syntax', message: "unexpected symbol near '='", line: 2 });
  });

  it('catches the error of an API call as the very string', async () => {
    expect((await runIn(pool, 'pcall(fail)')).outcome.values).toEqual([false, 'fail: out of stock']);
  });
});

describe('an API call on line 2', () => {
  it.each([
    'table.sort({ 2, 1 }, function(a, b)\nreturn later(a) < b end)',
    'string.gsub("a", ".", function(c)\nreturn later(c) end)',
    'local t = setmetatable({}, { __index = function(_, k)\nreturn later(k) end })\nreturn t.x',
    'coroutine.wrap(function()\ncoroutine.yield(later(1)) end)()',
    '\ncoroutine.wrap(later)(1)',
    '\nparallel_map({ 1 }, later)',
    '\npcall(relay)',
  ])('works and has that line in %j', async (code) => {
    const { outcome, calls } = await runIn(pool, code);
    expect(outcome.kind).toBe('returned');
    expect(calls[0].line).toBe(2);
  });
});
