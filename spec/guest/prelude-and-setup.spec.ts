import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { LuaServerOptions } from 'yith';
import { shopServer } from '../support/shop';

const folder = mkdtempSync(join(tmpdir(), 'yith setup '));
afterAll(() => rmSync(folder, { recursive: true }));

function moduleWith(name: string, source: string) {
  writeFileSync(join(folder, name), source);
  return join(folder, name);
}

async function evaluateWith(options: Partial<LuaServerOptions>, code = 'return 1') {
  const server = shopServer({ ...options, logger: { ...console, error() {} } });
  return server.evaluate(code).finally(() => server.close());
}

describe('a prelude and a setup module in TypeScript', () => {
  const server = shopServer({
    setup: [require.resolve('./setup-modules/typed')],
    prelude: '\ufefflocal greet = greet\nfunction shout(name) return echo(greet(name)):upper() end',
  });
  afterAll(() => server.close());

  it('are in every state, the setup module first', async () => {
    for (const name of ['a', 'b']) {
      const expected = { output: `greeting ${name}\n`, value: `HELLO ${name.toUpperCase()}` };
      expect(await server.evaluate(`shout("${name}")`)).toMatchObject(expected);
    }
  });

  it('convert tables both ways', async () => {
    expect((await server.evaluate('wrap({ a = { 1, "é" } })')).value).toEqual({
      got: { a: [1, 'é'] },
      list: [null],
      at: '1970-01-01T00:00:00.000Z',
      id: '18446744073709551616',
      bytes: 'é',
    });
  });

  it.each([
    ['shout({})', 'string expected'],
    ['wrap({ print })', 'value[1] is a function'],
    ['explode()', 'thrown in JavaScript'],
    ['pcall(greet, "nobody") return 1', 'greet: nobody is there'],
    ['coroutine.wrap(function() greet("nobody") end)()', 'greet: nobody is there'],
    ['people = { hail = greet } greet = nil people.hail("nobody")', 'people.hail: nobody is there'],
  ])("fail %s with the script's line", async (code, message) => {
    const { error } = await server.evaluate(`local x\n${code}`);
    expect(error).toMatchObject({ line: 2, message: expect.stringContaining(message) });
  });

  it('are named once in an abort that names them already', async () => {
    expect((await server.evaluate('greet("twice")')).error.message).toBe('greet: named once');
  });

  it('let pcall handle a thrown exception', async () => {
    expect(await server.evaluate('pcall(explode)')).toMatchObject({ ok: true, value: false });
  });
});

describe('a setup module', () => {
  const body =
    '(L, { lua }) => { console.log("noise"); lua.lua_pushinteger(L, 5); lua.lua_setglobal(L, "five"); }';

  it.each([
    ['common.js', `module.exports = ${body}`],
    ['compiled.js', `exports.default = ${body}`],
    ['modern.mjs', `export default ${body}`],
    ['modern.mts', `export default ${body}`],
  ])('can be %s', async (name, source) => {
    expect((await evaluateWith({ setup: [moduleWith(name, source)] }, 'five')).text).toBe('5');
  });

  it('sees no globals but those of any module', async () => {
    const names = [
      'require',
      'module',
      'exports',
      '__dirname',
      '__filename',
      'fs',
      'path',
      'crypto',
      'console',
    ];
    const source = `export default (L, { lua, pushValue }) => {
      pushValue(L, ${JSON.stringify(names)}.filter((name) => name in globalThis)); lua.lua_setglobal(L, 'seen') }`;
    const { value } = await evaluateWith({ setup: [moduleWith('globals.mjs', source)] }, 'seen');
    expect(value).toEqual(['crypto', 'console']);
  });

  it('can import a TypeScript file by its compiled name', async () => {
    moduleWith('helper.ts', `export const setup = ${body}`);
    const setup = [moduleWith('importer.ts', "export { setup as default } from './helper.js'")];
    expect((await evaluateWith({ setup }, 'five')).text).toBe('5');
  });

  it.each([
    ['empty.js', '', 'empty.js could not be loaded: its default export is not a function'],
    ['lost.js', 'require("./gone")', "Cannot find module './gone'"],
    ['nosy.js', `require('fs').readFileSync(${JSON.stringify(__filename)})`, `may not use ${__filename}`],
    ['broken.ts', 'export default (', 'broken.ts'],
    ['throws.js', 'module.exports = () => { throw new Error("no luck") }', 'throws.js: no luck'],
    ['async.js', 'module.exports = async () => {}', 'Make it synchronous'],
  ])("is reported as the server's fault when it is %s", async (name, source, message) => {
    const { error } = await evaluateWith({ setup: [moduleWith(name, source)] });
    expect(error).toMatchObject({ kind: 'internal', message: expect.stringContaining(message) });
  });
});

describe('a prelude', () => {
  it.each([
    ['\nx = = 1', 'prelude:2: unexpected symbol'],
    ['\nerror("no luck")', 'prelude:2: no luck'],
  ])("is reported as the server's fault, with its own line, when it is %j", async (prelude, message) => {
    const { error } = await evaluateWith({ prelude });
    expect(error).toMatchObject({ kind: 'internal', message: expect.stringContaining(message) });
  });
});

describe('the options', () => {
  it.each(['Asia/Tokyo', 'asia/tokyo'])('set the time zone to %s', async (timeZone) => {
    expect((await evaluateWith({ timeZone }, 'os.date("%H", 0)')).value).toBe('09');
  });

  it.each([
    [{ setup: ['./setup.js'] }, /setup\[0\].*relative path/s],
    [{ setup: [join(folder, 'gone.js')] }, /setup\[0\].*not a file/s],
    [{ setup: [() => {}] }, /setup\[0\].*not a path/s],
    [{ prelude: './helpers.lua' }, /prelude.*is the path/s],
    [{ timeZone: '+05:00' }, /timeZone.*not a time zone/s],
    [{ timeZone: 'Mars/Olympus' }, /timeZone.*not a time zone/s],
  ])('are refused at start-up when they are %j', (options, problem) => {
    expect(() => shopServer(options as any)).toThrow(problem);
  });
});
