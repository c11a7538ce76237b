import { createPool, runIn, start } from '../sandbox/pool-driver';
import { until } from '../support/processes';

const pool = createPool({ limits: { outputChars: 500 } });
afterAll(() => pool.close());

describe('print', () => {
  it.each([
    ['', ''],
    ['1, 2.0, nil, true, "a"', '1\t2.0\tnil\ttrue\ta'],
    ['"é\\255"', 'é\ufffd'],
    ['{}', '{}'],
    ['{ 1, 2.0, "a\\n", json.null, x = { y = false } }', '{1, 2.0, "a\\n", null, x = {y = false}}'],
    ['{ [5] = 1, ["end"] = 2, ["a b"] = 3 }', '{[5] = 1, ["end"] = 2, ["a b"] = 3}'],
    ['{ setmetatable({}, { __tostring = function() return later("mine") end }) }', '{mine}'],
    ['(function() local s = {} local t = { s, s } t.t = t return t end)()', '{{}, {}, t = <cycle>}'],
  ])('shows (%s)', async (args, line) => {
    expect((await runIn(pool, `print(${args})`)).output).toBe(`${line}\n`);
  });

  it.each(['t = { t }', 't = { t, t }', 't[i] = i'])('is bounded for a table made by %s', async (step) => {
    const { outcome, output, skipped } = await runIn(
      pool,
      `local t = {} for i = 1, 1e5 do ${step} end print(t)`,
    );
    expect(outcome.kind).toBe('returned');
    expect(output.length + skipped).toBeLessThan(1000);
  });

  it('only counts what is past the budget', async () => {
    const { output, skipped } = await runIn(pool, 'for i = 1, 1000 do print("éééé", "abcd") end');
    expect(output).toBe('éééé\tabcd\n'.repeat(50));
    expect(skipped).toBe(9500);
  });

  it('does not cut a character in two', async () => {
    const { output, skipped } = await runIn(pool, 'print("a" .. ("😀"):rep(300)) print("b")');
    expect(output).toBe(`a${'😀'.repeat(249)}`);
    expect(skipped).toBe(105);
  });

  it('reports its count while the script is still running', async () => {
    const { run, heard } = start(pool, 'for i = 1, 1000 do print("abcd") end while true do end');
    await until(() => heard.skipped === 4500);
    run.stop();
    expect(await run.outcome).toEqual({ kind: 'stopped' });
  });
});
