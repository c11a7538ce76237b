import { IsInt } from 'class-validator';
import { spawnSync } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { Int, Json, mapOf } from 'yith';
import { Probe } from '../support/probe';
import { ROOT, until } from '../support/processes';
import { serviceOf } from '../support/reflected';
import { useServers } from '../support/servers';

const serve = useServers();
const WIDE = 'local t = {} for i = 1, 20000 do t["k" .. i] = i end';

function giving(returns, value: () => unknown) {
  const service: any = serviceOf({ returns });
  Object.getPrototypeOf(service).run = value;
  return service;
}

describe('a table with thousands of keys', () => {
  it('is whole and ordinary in `value`, wherever it is, and cut in the text', async () => {
    const result = await serve().evaluate(`${WIDE} t["\\0key"] = "\\255" return { list = { t } }`);
    const expected = Object.fromEntries(Array.from({ length: 20_000 }, (_, n) => [`k${n + 1}`, n + 1]));
    expect(JSON.parse(JSON.stringify(result)).value).toEqual({ list: [{ ...expected, '\0key': '\ufffd' }] });
    expect(Object.keys((result.value as any).list[0])).toHaveLength(20_001);
    expect(result.value).toBe(result.value);
    expect(result.text).toMatch(/^\{"list":\[\{"k1":1,"k2":2,.*left out \d+ of 20001 keys of list\[1\]/s);
  });

  it('names the place of what JSON cannot hold', async () => {
    const { error } = await serve().evaluate(`${WIDE} t.k19000 = print return t`);
    expect(error?.message).toContain('result.k19000 must be a JSON value, got a function');
  });

  it('reaches a handler as an ordinary object, and comes back', async () => {
    const { value } = await serve().evaluate(`${WIDE} return { #keys_of(t), echo(t).k20000 }`);
    expect(value).toEqual([20_000, 20_000]);
  });

  it('is refused with a count of its unknown keys, while its known ones are read', async () => {
    const { error } = await serve().evaluate(`${WIDE} t.a = 1 t.b = "x" add(t)`);
    expect(error?.message).toMatch(
      /numbers.b must be an integer.*unknown field numbers.k1 .*and 19991 more/s,
    );
  });

  it('is checked to its last value', async () => {
    const services = [serviceOf({ takes: mapOf(Int) })];
    const { error } = await serve({ services }).evaluate(`${WIDE} t.k20000 = "x" run(t)`);
    expect(error?.message).toContain('q.k20000 must be an integer');
  });
});

describe('a large result', () => {
  class Row {
    @IsInt() id!: number;
  }

  it('is the list as it was returned, though its owner then changes it', async () => {
    const rows = Array.from({ length: 300_000 }, (_, id) => ({ id }));
    const server = serve({
      services: [giving([Row], () => (setImmediate(() => rows.reverse().pop()), rows))],
    });
    const { value } = await server.evaluate('local rows = run("") return { #rows, rows[#rows].id }');
    expect(value).toEqual([300_000, 299_999]);
  });

  it('shows one moment, though another script changes it all the time', async () => {
    const rows = Array.from({ length: 2000 }, () => ({ id: 0 }));
    const probe = new Probe(() => [rows[0].id--, rows[1999].id++]);
    const server = serve({ services: [giving([Row], () => rows), probe], limits: { maxCalls: 1e9 } });
    void server.evaluate('while true do save() end');
    await until(() => rows[0].id < 0);
    const { value } = await server.evaluate(
      'local l = {} for i = 1, 64 do l[i] = "" end return parallel_map(l, function() local r = run("") return r[1].id + r[2000].id end)',
    );
    expect(value).toEqual(Array(64).fill(0));
  });

  it('keeps its long strings and bytes', async () => {
    const text = 'a"😀\n'.repeat(50_000);
    const services = [giving(Json, () => ({ text, bytes: Buffer.alloc(200_000, 255) }))];
    const { value } = await serve({ services }).evaluate(
      'local r = run("") return { r.text, r.bytes == ("\\255"):rep(200000) }',
    );
    expect(value).toEqual([text, true]);
  });
});

it('holds objects with number-like keys in memory that is in proportion to their JSON', () => {
  const program = `const { LuaServer, SchemaService } = require('yith');
    const functions = [{ name: 'echo', description: 'Echo.', inputSchema: {}, handler: (args) => args }];
    const server = new LuaServer({ name: 'a', version: '1', services: [new SchemaService({ functions })] });
    server.evaluate('local l = {} for i = 1, 50000 do l[i] = { ["1000"] = 1 } end return echo({ l = l }).l')
      .then(({ value }) => console.log(value.length, value[49999][1000]));`;
  const { stdout } = spawnSync(process.execPath, ['--max-old-space-size=150', '-e', program], { cwd: ROOT });
  expect(stdout.toString()).toBe('50000 1\n');
});

it('starts a call with large arguments before the next call of its script', async () => {
  const kinds: string[] = [];
  await serve({ services: [new Probe((_context, value) => kinds.push(typeof value))] }).evaluate(
    'local l = {} for i = 1, 2e5 do l[i] = { i } end parallel({ function() save(l) end, function() save("small") end })',
  );
  expect(kinds).toEqual(['object', 'string']);
});

it('holds a list of empty byte strings in little memory', async () => {
  const service: any = serviceOf({ takes: [Buffer], returns: Int });
  Object.getPrototypeOf(service).run = (list) => new Set(list.map(({ buffer }) => buffer)).size;
  expect((await serve({ services: [service] }).evaluate('run({ "", "", "" })')).value).toBe(1);
});

describe('the values in flight', () => {
  const LARGE = 'look(("x"):rep(2e6))';

  function holding(limits) {
    const held: (() => void)[] = [];
    const probe = new Probe(
      (_context, value) => value.length > 1e6 && new Promise<void>((end) => held.push(end)),
    );
    return { held, server: serve({ services: [probe], limits: { inFlightBytes: 5_600_000, ...limits } }) };
  }

  it('stay within inFlightBytes across evaluations', async () => {
    let [now, most] = [0, 0];
    const probe = new Probe(async () => {
      most = Math.max(most, ++now);
      await until(() => most === 2);
      await sleep(50);
      now--;
    });
    const server = serve({ services: [probe], limits: { inFlightBytes: 5_600_000 } });
    const results = await Promise.all([1, 2, 3, 4, 5].map(() => server.evaluate(LARGE)));
    expect([results.every(({ ok }) => ok), most]).toEqual([true, 2]);
  });

  it('count a table for more than its brackets, and let one that is too large go alone', async () => {
    const { held, server } = holding({});
    void server.evaluate(LARGE);
    await until(() => held.length === 1);
    let ended = false;
    const tables = server
      .evaluate('local l = {} for i = 1, 300000 do l[i] = {} end return l')
      .finally(() => (ended = true));
    await server.evaluate('for i = 1, 1e7 do end');
    expect(ended).toBe(false);
    held[0]();
    expect((await tables).value).toHaveLength(300_000);
  });

  it('hold up neither small values nor another caller', async () => {
    const { held, server } = holding({});
    const as = (subject: string) => ({ auth: { subject, scopes: [] } });
    for (let count = 0; count < 3; count++) void server.evaluate(LARGE, as('a'));
    await until(() => held.length === 1);
    void server.evaluate(LARGE, as('b'));
    await until(() => held.length === 2);
    expect((await server.evaluate('look(("x"):rep(5e5))', as('c'))).ok).toBe(true);
    expect(held).toHaveLength(2);
  });

  it('let a value that fits overtake one that does not', async () => {
    const { held, server } = holding({});
    void server.evaluate(LARGE);
    await until(() => held.length === 1);
    void server.evaluate('look(("x"):rep(4e6))');
    await server.evaluate('for i = 1, 1e7 do end');
    expect((await server.evaluate('return ("x"):rep(2e6)')).ok).toBe(true);
    expect(held).toHaveLength(1);
  });

  it('do not keep a handler waiting for a script of its own', async () => {
    const probe = new Probe(async () => (await server.evaluate('return ("x"):rep(2e6)')).ok);
    const server = serve({ services: [probe], limits: { inFlightBytes: 3e6 } });
    expect((await server.evaluate(LARGE)).value).toBe(true);
  });

  it('include the arguments of a handler that outlives its script, and a timeout says so', async () => {
    const { held, server } = holding({ inFlightBytes: 3e6, timeoutMs: 1500 });
    const stopper = new AbortController();
    const first = server.evaluate(LARGE, { signal: stopper.signal });
    await until(() => held.length === 1);
    stopper.abort();
    await first;
    const { error, output } = await server.evaluate(`print("before") ${LARGE}`);
    expect([error?.kind, output]).toEqual(['timeout', 'before\n']);
    expect(error?.message).toContain('(inFlightBytes)');
    held[0]();
    expect((await server.evaluate('return ("x"):rep(2e6)')).ok).toBe(true);
  });

  it('end a script whose unread results pass six times inFlightBytes', async () => {
    const server = serve({ limits: { inFlightBytes: 1e6 }, aroundCall: async () => 'x'.repeat(2e6) });
    const { error, calls } = await server.evaluate(
      'local l = {} for i = 1, 40 do l[i] = i end parallel_map(l, function(n) while n == 40 do end echo(n) end)',
    );
    expect(error?.kind).toBe('memory');
    expect(calls.length).toBeLessThan(15);
  });
});
