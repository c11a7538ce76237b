import fc from 'fast-check';
import { appendFileSync, existsSync, readFileSync, rmSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { LuaError } from 'yith';
import { sandboxesOf } from '../sandbox/processes';
import { tool, useScripted } from '../sources/mcp/scripted';
import { Probe, untilAborted } from '../support/probe';

const scripted = useScripted();

/** What a mounted tool is told to do, beside its `n`. With `write`, it first notes `n` in the ledger. */
const MOUNTED = {
  succeeds: 'write = true',
  throws: `write = true, raw = '{"isError":true,"content":[]}'`,
  'fails inside': 'write = true, error = { code = -32603, message = "x" }',
  'returns nonsense': 'write = true, error = { code = -32602, message = "Invalid tools/call result" }',
  refuses: 'error = { code = -32602, message = "Invalid arguments" }',
  'dies before': 'die = true',
  'dies after': 'write = true, die = true',
  hangs: 'write = true, hang = true',
};
const LOCAL = ['succeeds', 'refuses', 'throws before', 'throws after', 'gives up at the end'] as const;

const write = fc.oneof(
  fc.record({ local: fc.constantFrom('succeeds', ...LOCAL), ms: fc.nat(10) }),
  fc.record({ mounted: fc.constantFrom(MOUNTED.succeeds, ...Object.values(MOUNTED)) }),
);
const scenario = fc.record({
  writes: fc.array(write, { minLength: 2, maxLength: 6 }),
  isParallel: fc.boolean(),
  ending: fc.constantFrom('cancel', 'kill', 'none'),
  /** The ending comes this long after that many calls have begun. */
  afterCalls: fc.integer({ min: 1, max: 4 }),
  afterMs: fc.nat(8),
});

it('holds each reply to what really happened', async () => {
  let run: { ledger: string; onCall(): void; signal: AbortSignal; lateStarts: number };
  const probe = new Probe(async ({ signal }, { n, does, ms }) => {
    const { ledger } = run;
    if (run.signal.aborted) run.lateStarts += 1;
    if (does === 'refuses') throw new LuaError('no');
    if (does === 'throws before') throw new Error('reset');
    appendFileSync(ledger, `${n}\n`);
    await sleep(ms);
    if (does === 'throws after') throw new Error('reset');
    if (does === 'gives up at the end' && !signal.aborted)
      await untilAborted(signal).catch(() => Promise.reject(new LuaError('stopped')));
  });
  const server = scripted(
    { tools: [tool('act'), tool('sync', { annotations: { readOnlyHint: true } })] },
    {},
    { services: [probe], limits: { timeoutMs: 400 }, aroundCall: (_call, next) => (run.onCall(), next()) },
  );
  const outcomes = new Set<string>();
  const endings = new Set<string | undefined>();
  let count = 0;

  const property = fc.asyncProperty(scenario, async ({ writes, isParallel, ending, afterCalls, afterMs }) => {
    const ledger = `${server.journal}.${count++}`;
    const stopper = new AbortController();
    const kill = () => sandboxesOf().forEach((pid) => process.kill(pid, 'SIGKILL'));
    const end = { cancel: () => stopper.abort(), kill, none() {} }[ending];
    let timer: NodeJS.Timeout | undefined;
    let begun = 0;
    const onCall = () => {
      if (stopper.signal.aborted) run.lateStarts += 1;
      if (++begun === afterCalls) timer = setTimeout(end, afterMs);
    };
    run = { ledger, onCall, signal: stopper.signal, lateStarts: 0 };

    const tasks = writes.map((one, n) =>
      'local' in one
        ? `function() pcall(save, { n = ${n}, does = "${one.local}", ms = ${one.ms} }) end`
        : `function() pcall(up.act, { n = ${n}, ledger = [[${ledger}]], ${one.mounted} }) end`,
    );
    const loop = isParallel
      ? 'parallel_map(tasks, function(f) f() end)'
      : 'for _, f in ipairs(tasks) do f() end';
    const { calls, text, error } = await server.evaluate(`local tasks = { ${tasks} } ${loop} error("end")`, {
      signal: stopper.signal,
    });
    clearTimeout(timer);
    run.onCall = () => {};
    // The mounted server takes calls in order, so it has seen all the others when it answers this one.
    while (!(await server.evaluate('up.sync()')).ok);

    const made = existsSync(ledger) ? readFileSync(ledger, 'utf8').trim().split('\n').map(Number) : [];
    rmSync(ledger, { force: true });
    const numbersIn = (json = '') => [...json.matchAll(/^.*?"n":(\d+)/gm)].map(([, n]) => Number(n));
    const recorded = (...kinds: string[]) =>
      calls.filter(({ outcome }) => kinds.includes(outcome)).flatMap(({ args }) => numbersIn(args));
    const [listedDone, listedUnknown] = text.split('may or may not have happened');
    expect(made).toEqual([...new Set(made)]);
    expect(made).toEqual(expect.arrayContaining(recorded('completed')));
    expect(recorded('completed', 'unknown')).toEqual(expect.arrayContaining(made));
    expect(numbersIn(listedDone)).toEqual(recorded('completed'));
    expect(numbersIn(listedUnknown)).toEqual(recorded('unknown'));
    expect(run.lateStarts).toBe(0);
    calls.forEach(({ outcome }) => outcomes.add(outcome));
    endings.add(error?.kind);
  });
  await fc.assert(property, { seed: 1, numRuns: 30, endOnFailure: true });
  expect([...outcomes]).toEqual(expect.arrayContaining(['completed', 'failed', 'unknown']));
  expect([...endings]).toEqual(expect.arrayContaining(['cancelled', 'internal', 'timeout']));
}, 120_000);
