import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { shopServer } from '../support/shop';

const server = shopServer({
  limits: { sandboxes: 1 },
  prelude:
    'local count = 0 function counter() count = count + 1 return count end function record() return {a = 1} end',
  setup: [require.resolve('./setup-modules/walls')],
});
afterAll(() => server.close());

async function valueOf(code: string) {
  const { value, error } = await server.evaluate(code);
  expect(error).toBeUndefined();
  return value;
}

describe('the next evaluation in the same process', () => {
  it.each([
    ['leak = 1', 'leak == nil'],
    ['print, echo, json = nil', 'print ~= nil and echo(1) == 1 and json.encode(1) == "1"'],
    [
      'string.upper = nil table.leak = 1 json.null = 1',
      '("a"):upper() == "A" and not table.leak and json.null ~= 1',
    ],
    [
      'getmetatable("").__index = {} getmetatable("").__add = print',
      '("a"):len() == 1 and not getmetatable("").__add',
    ],
    ['setmetatable(_G, {__index = function() return 1 end})', 'getmetatable(_G) == nil'],
    ['require("json").encode = nil', 'require("json").encode ~= nil'],
    ['pcall(function() getmetatable(json.null).__tostring = nil end)', 'tostring(json.null) == "null"'],
    ['counter() record().secret = 1', 'counter() == 1 and json.encode(record()) == [[{"a":1}]]'],
  ])('sees nothing of %s', async (change, check) => {
    const pid = await valueOf(`local pid = pid() ${change} return pid`);
    expect(await valueOf(`return {pid(), ${check}}`)).toEqual([pid, true]);
  });

  it('does not continue a seeded random sequence', async () => {
    const draw = 'return {math.random(1 << 40), math.random(1 << 40)}';
    const seeded = await valueOf(`math.randomseed(7) ${draw}`);
    await valueOf('math.randomseed(7)');
    expect(await valueOf(draw)).not.toEqual(seeded);
  });
});

describe('a script', () => {
  it('finds no library that leads out', async () => {
    const names =
      'io, debug, package, dofile, loadfile, js, string.dump, os.getenv, os.execute, os.exit, os.remove';
    expect(await valueOf(`return {${names}}`)).toEqual([]);
  });

  it('can require only the libraries that are there', async () => {
    expect(await valueOf('require("json") == json and require("string") == string')).toBe(true);
    for (const name of ['io', 'fs', 'constructor']) {
      const { error } = await server.evaluate(`require("${name}")`);
      expect(error?.message).toContain('coroutine, json, math, os, string, table, utf8');
    }
  });

  it('cannot load a binary chunk', async () => {
    expect(await valueOf('load("\\27Lua", "c", "b") == nil')).toBe(true);
  });

  it('reaches nothing of JavaScript through its names', async () => {
    const lookups = 'constructor, __proto__, json.constructor, string.__proto__, echo({a = 1}).toString';
    expect(await valueOf(`return {${lookups}}`)).toEqual([]);
  });
});

describe('JavaScript in a sandbox', () => {
  it('cannot read or write elsewhere, spawn, make code from text, or see the environment', async () => {
    const folder = mkdtempSync(join(tmpdir(), 'yith-walls-'));
    const denied = 'ERR_ACCESS_DENIED';
    try {
      expect(await valueOf(`walls([[${folder}]])`)).toEqual({
        read: denied,
        write: denied,
        spawn: denied,
        worker: denied,
        generate: 'EvalError',
        environment: [],
      });
      expect(readdirSync(folder)).toEqual([]);
    } finally {
      rmSync(folder, { recursive: true });
    }
  });
});
