// Runs mixed evaluations, 2% of them runaways, and fails if memory, processes or descriptors grow.
// It reads /proc, so it needs Linux. Usage: npx ts-node spec/bench/soak.ts [EVALUATIONS]
import { readdirSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { RUNAWAYS } from '../sandbox/runaways';
import { shopServer } from '../support/shop';

const TOTAL = Number(process.argv[2] ?? 20_000);
const ROUNDS = 10;
const SANDBOXES = 2;
const RUNAWAY_EVERY = 50;
const MEMORY_MB = 64;

const ORDINARY: ((n: number) => [code: string, value: unknown])[] = [
  (n) => [`return ${n}`, n],
  (n) => [`add({ a = ${n}, b = 1 }).sum`, n + 1],
  (n) => [`parallel_map({ ${n}, 2 }, function(x) return slow(1, x) end)`, [n, 2]],
  (n) => [`local t = {} for i = 1, 200 do t[i] = { ["k${n}"] = i } end return #echo(t)`, 200],
  (n) => [`print({ ${n} }) return json.decode(json.encode({ n = ("%d"):format(${n}) })).n`, String(n)],
  () => ['(pcall(fail))', false],
  (n) => [`missing_${n}()`, undefined],
  (n) => [`error({ ${n} })`, undefined],
];

setFlagsFromString('--expose-gc');
const collectGarbage = runInNewContext('gc') as () => void;
const server = shopServer({ limits: { timeoutMs: 400, memoryMb: MEMORY_MB, sandboxes: SANDBOXES } });
let wrong = 0;

async function evaluate(n: number) {
  const isRunaway = n % RUNAWAY_EVERY === 0;
  const [code, value] = isRunaway
    ? [RUNAWAYS[(n / RUNAWAY_EVERY) % RUNAWAYS.length].code]
    : ORDINARY[n % ORDINARY.length](n);
  const result = await server.evaluate(code);
  const isRight = result.ok === (value !== undefined) && isDeepStrictEqual(result.value, value);
  if (isRight && result.error?.kind !== 'internal') return;
  wrong++;
  console.error(`wrong: ${code}\n${result.text}`);
}

const residentMb = (pid: number | string) =>
  Number(/VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1] ?? 0) / 1024;

/** Measures with every sandbox started and idle, so that rounds can be compared. */
async function measure(evaluations: number) {
  const holders = () => Promise.all(Array.from({ length: SANDBOXES }, () => server.evaluate('slow(300, 1)')));
  await holders();
  await holders();
  await sleep(300);
  collectGarbage();
  // This list holds zombies too.
  const children =
    readFileSync(`/proc/${process.pid}/task/${process.pid}/children`, 'utf8').match(/\d+/g) ?? [];
  return {
    evaluations,
    heapMb: Math.round(process.memoryUsage().heapUsed / 2 ** 18) / 4,
    residentMb: Math.round(residentMb(process.pid)),
    sandboxMb: Math.round(Math.max(...children.map(residentMb))),
    processes: children.length,
    descriptors: readdirSync('/proc/self/fd').length,
  };
}

async function main() {
  const rows = [await measure(0)];
  let next = 0;
  for (let round = 1; round <= ROUNDS; round++) {
    const end = (TOTAL * round) / ROUNDS;
    const work = async () => {
      while (next < end) await evaluate(next++);
    };
    await Promise.all(Array.from({ length: SANDBOXES }, work));
    rows.push(await measure(next));
  }
  await server.close();
  console.table(rows);

  // The first half includes warming up, so growth is what the second half adds to the first half's peak.
  const tolerances = { heapMb: 1.5, residentMb: 48, sandboxMb: MEMORY_MB / 2, processes: 0, descriptors: 0 };
  const peak = (from: number, to: number, name: string) =>
    Math.max(...rows.slice(from, to).map((row) => row[name]));
  const half = ROUNDS / 2 + 1;
  const grown = Object.entries(tolerances).filter(
    ([name, slack]) => peak(half, Infinity, name) > peak(0, half, name) + slack,
  );
  console.log(`${wrong} wrong results; grown: ${grown.map(([name]) => name).join(', ') || 'nothing'}`);
  process.exitCode = wrong === 0 && grown.length === 0 ? 0 : 1;
}

void main();
