import { createPool, FUNCTIONS, runIn } from '../sandbox/pool-driver';

const pool = createPool({
  prelude: [
    `function helper() return orders.cancel(1) end
     function install() installed = print end
     text = {} function text.trim(s) return s end
     local private = {} shared = private function grow() private.added = print end`,
  ],
  setup: [require.resolve('../sandbox/setup-modules/walls')],
});
afterAll(() => pool.close());

describe('a call to a function that cannot exist', () => {
  const manyConstants = `local t = {${Array.from({ length: 300 }, (_, index) => `"c${index}"`)}}`;

  it.each([
    ['creat_order({})', 'creat_order'],
    ['creat_order{}', 'creat_order'],
    ['return creat_order "x"', 'creat_order'],
    ['orders.fnd()', 'orders.fnd'],
    ['orders:fnd()', 'orders.fnd'],
    ['orders["fnd"]()', 'orders.fnd'],
    ['orders.find(1) orders.fnd()', 'orders.fnd'],
    ['ordrs.find()', 'ordrs.find'],
    ['io.open("x")', 'io.open'],
    ['io.stdout:write("x")', 'io.stdout.write'],
    ['os.getenv("x")', 'os.getenv'],
    ['string.split("a")', 'string.split'],
    ['console.log(1)', 'console.log'],
    ['text.trm("a")', 'text.trm'],
    ['helper() pid() nope()', 'nope'],
    ['print({ a = 1 + nope() })', 'nope'],
    ['pcall(nope())', 'nope'],
    ['for _, v in ipairs(echo({ 1 })) do nope(v) end', 'nope'],
    ['for i = 1, 3 do if i == 3 then nope() end end', 'nope'],
    ['if echo(1) then return else nope() end', 'nope'],
    ['while true do if echo(1) then break end end nope()', 'nope'],
    ['repeat local x = nope() until x', 'nope'],
    ['goto on ::on:: nope()', 'nope'],
    ['local x = echo(1) and nope()', 'nope'],
    ['local on = true if on then nope() end', 'nope'],
    ['local function f() nope() end local function g() f() end g()', 'nope'],
    ['function f() nope() end f()', 'nope'],
    ['local M = {} function M.f() nope() end M.f()', 'nope'],
    ['do local nope = print end nope()', 'nope'],
    ['parallel({ function() nope() end })', 'nope'],
    ['parallel_map({ 1 }, function() nope() end)', 'nope'],
    ['local ok = pcall(echo, 1) if ok then nope() end', 'nope'],
    ['print(_VERSION) nope()', 'nope'],
    ['local json = require("json") nope()', 'nope'],
    [`${manyConstants} orders.fnd()`, 'orders.fnd'],
  ])('is refused before anything runs: %s', async (code, name) => {
    const { outcome, calls, output } = await runIn(pool, `print("é") create_order({});\n${code}`);
    expect(outcome).toMatchObject({ kind: 'unknown-function', name, line: 2 });
    expect([calls, output]).toEqual([[], '']);
  });

  it('comes with the names beside it, API functions aside', async () => {
    const knownFor = async (code: string) => (await runIn(pool, code)).outcome.known;
    expect(await knownFor('json.parse("1")')).toEqual(['json.encode', 'json.decode', 'json.null']);
    const globals = await knownFor('prnt()');
    expect(globals).toEqual(expect.arrayContaining(['print', 'helper', 'pid', 'orders']));
    expect(globals).not.toContain('echo');
  });
});

describe('a valid script', () => {
  it.each([
    'if maybe then maybe() end',
    'local x = maybe and maybe()',
    'if type(maybe) == "function" then maybe() end',
    'if not maybe then return end maybe()',
    'if io then io.write("x") end',
    'if string.split then string.split("a") end',
    'if jit then ffi.new() end',
    'if not table.unpack then nope() end',
    'if type(print) ~= "function" then nope() end',
    'if _VERSION == "Lua 5.1" then setfenv(1, {}) end',
    'local function old() return _VERSION < "Lua 5.2" end if old() then setfenv(1, {}) end',
    'if _VERSION == "Lua 5.3" then return end setfenv(1, {})',
    'local function probe() io.write("") end if pcall(probe) then io.write("x") end',
    'if ("").split then string.split("a") end',
    'local t = {} function t.f() nope() end local alias = t alias.f = print t.f()',
    'local t = { f = function() nope() end, ["f"] = print } t.f()',
    'local config = { ["on"] = true } if not config.on then nope() end',
    'local key = "f" local t = { f = function() nope() end, [key] = print } t.f()',
    'local f = (load or loadstring)("return 1")',
    'local x = (print or nope)()',
    'if false then nope() end',
    'if 1 > 2 then nope() elseif true then else nope() end',
    'local debug = false if debug then nope() end',
    'local verbose if verbose and echo(1) then nope() end',
    'DEBUG = false if DEBUG then nope() end',
    'local config = { log = false } if config.log then nope() end',
    'local config = {} if config.log then nope() end',
    'while false do nope() end for i = 1, 0 do nope() end for _ in pairs({}) do nope() end',
    'do return end nope()',
    'goto done nope() ::done::',
    'while true do if echo(1) then return end end nope()',
    'local function unused() nope() end',
    'local function a() nope() end local function unused() a() end',
    'pcall(function() nope() end) pcall(nope)',
    'local function risky() nope() end xpcall(risky, tostring)',
    'coroutine.resume(coroutine.create(function() nope() end))',
    'if pcall(function() io.write("") end) then io.write("x") end',
    'local ok = pcall(require, "cjson") if ok then cjson.encode(1) end',
    'local function f() nope() end f = print f()',
    'local function define() later_on = print end define() later_on()',
    'function string.split() end string.split()',
    'function orders.total() end orders.total()',
    'orders["to" .. "tal"] = print orders.total()',
    'local o = orders o.total = print orders.total()',
    'rawset(orders, "total", print) orders.total()',
    'setmetatable(orders, { __index = function() return print end }) orders.total()',
    'orders = { total = print } orders.total()',
    'getmetatable("").__index.split = print string.split()',
    'require("string").split = print string.split()',
    '_G["no" .. "pe"] = print nope()',
    '_ENV.nope = print nope()',
    'local _ENV = { nope = print } nope()',
    'local function f(_ENV) nope() end f({ nope = print })',
    'load("nope = print")() nope()',
    'local nope = print nope()',
    'for _, nope in ipairs({ print }) do nope() end',
    'repeat local nope = tostring until nope(1)',
    'local t = { f = print } function t:g() self.f() end t:g() maybe = maybe',
    'install() installed()',
    'grow() shared.added()',
    'text.trim("a") local x = maybe',
    `local x = maybe, 1${' + echo(1) * 0'.repeat(10)}${' + 1'.repeat(50_000)}`,
  ])('is never refused: %#', async (code) => {
    expect([code.slice(0, 200), (await runIn(pool, code)).outcome.kind]).toEqual([
      code.slice(0, 200),
      'returned',
    ]);
  });
});

describe('compiling only', () => {
  it.each([
    ['return 1', []],
    ['print(orders.find(echo(1)))', ['echo', 'orders.find']],
    ['pcall(create_order)', ['create_order']],
    ['orders[echo("find")]()', ['echo', 'orders.find', 'orders.cancel']],
    ['helper()', ['orders.cancel']],
    ['_G.echo()', FUNCTIONS],
  ])('lists what %s may call, and runs none of it', async (code, uses) => {
    expect(await runIn(pool, code, { compileOnly: true })).toMatchObject({
      outcome: { uses },
      calls: [],
      output: '',
    });
  });
});
