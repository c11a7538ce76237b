import { setTimeout as sleep } from 'node:timers/promises';
import { SchemaService } from 'yith';
import { problemsOf } from '../support/reflected';
import { schemaService } from '../support/schemas';
import { testApi } from '../support/test-api';

describe("a function's own timeoutMs", () => {
  const api = testApi({ limits: { timeoutMs: 1000 }, approve: () => true });
  const slow = api.declare(() => sleep(1300), { timeoutMs: 50_000 });
  const quick = api.declare(() => undefined, { timeoutMs: 50_000, effect: 'destructive' });
  let signal: AbortSignal;
  const hang = (_args, context) => new Promise(() => (signal = context.signal));
  api.add(schemaService({ name: 'hang', timeoutMs: 20, handler: hang }));

  it("lets a call outlast the script's limit, whatever starts and ends beside it", async () => {
    expect((await api.evaluate(`parallel({ ${slow}, ${quick} }) return 1`)).value).toBe(1);
  });

  it("leaves the script's limit in force afterwards", async () => {
    expect((await api.evaluate(`${quick}() while true do end`)).text).toContain('time limit of 1000 ms');
  });

  it('ends the script when it is reached, and the write is unknown', async () => {
    expect(await api.evaluate('pcall(hang)')).toMatchObject({
      error: {
        kind: 'timeout',
        line: 1,
        message: expect.stringContaining("hang: this function's own time limit of 20 ms"),
      },
      calls: [{ outcome: 'unknown' }],
    });
    expect(signal.aborted).toBe(true);
  });

  it('is in the docs', async () => {
    expect((await api.evaluate(`api_docs("${slow}")`)).text).toContain('A call may take 50 s');
  });

  it('must be a whole number of milliseconds', () => {
    expect(problemsOf(schemaService({ timeoutMs: 0.5 }))).toEqual([
      expect.stringContaining('invalid timeoutMs'),
    ]);
  });
});

describe('sleep', () => {
  const api = testApi({ limits: { maxCalls: 5 } });
  let doneAt = Infinity;
  const begin = api.declare(() => void (doneAt = performance.now() + 100), {});
  const isDone = api.declare(() => performance.now() >= doneAt, { returns: () => Boolean });

  it('lets a job be polled, and is no API call', async () => {
    const { value, calls } = await api.evaluate(
      `${begin}() for _ = 1, 11 do sleep(0.01) end return ${isDone}()`,
    );
    expect([value, calls.length]).toEqual([true, 2]);
  });

  it('lets other tasks run', async () => {
    const script =
      'local woken parallel({ function() while not woken do sleep(0.001) end end, function() woken = true end }) return 1';
    expect((await api.evaluate(script)).value).toBe(1);
  });

  it.each([
    ['sleep(5000)', /^Error: line 1: sleep: only \d.* s are left .* It takes seconds/],
    ['sleep(math.huge)', /sleep: only/],
    ['sleep(-1)', /0 or more/],
    ['sleep(0/0)', /0 or more/],
    ['sleep()', /number expected/],
    ['os.sleep(1)', /sleep\(seconds\)/],
  ])('refuses %s at once', async (script, message) => {
    expect((await api.evaluate(script)).text).toMatch(message);
  });
});

describe("an author's own sleep", () => {
  const api = testApi();
  api.add(
    new SchemaService({
      functions: [{ name: 'sleep', description: 'Log sleep.', inputSchema: {}, handler: () => 8 }],
    }),
  );

  it('wins', async () => {
    expect((await api.evaluate('sleep()')).value).toBe(8);
  });
});
