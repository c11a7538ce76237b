// Sends, returns and fetches generated awkward values, with the server's heap capped to what the manual's sizing
// formula gives. It fails on a crash or a wrong answer, and prints the stalls and the peak memory.
// Usage: node spec/external/stress.js [--seed N] [--count N] [--only INDEX,INDEX] [--scale 1|10]
const { fork } = require('node:child_process');
const { once } = require('node:events');
const { parseArgs } = require('node:util');

const MIB = 1024 * 1024;
/** From this many keys, V8 itself stalls on one plain object. The manual says so, and it is reported apart. */
const MANY_KEYS = 300_000;

const text = { type: 'string' };
const { values } = parseArgs({ options: { seed: text, count: text, only: text, scale: text } });
const seed = Number(values.seed ?? 1);
const indices = values.only?.split(',').map(Number) ?? [...Array(Number(values.count ?? 44)).keys()];

/** The formula of docs/deployment.md. */
const heapMb = ({ inFlightBytes, valueBytes }) =>
  Math.ceil(100 + (24 * Math.max(inFlightBytes, inFlightBytes / 4 + valueBytes)) / MIB);

async function run(scale) {
  const valueBytes = Math.floor(3.2 * MIB * scale);
  const limits = { valueBytes, inFlightBytes: 3 * valueBytes, memoryMb: 4096, timeoutMs: 600_000 };
  const size = Math.floor(0.95 * valueBytes);
  const child = fork(require.resolve('./stress/server'), [JSON.stringify({ seed, indices, size, limits })], {
    execArgv: [`--max-old-space-size=${heapMb(limits)}`],
  });
  const rows = [];
  child.on('message', (report) => {
    if ('index' in report) return void rows.push(report);
    const { index, value, route, stallMs, fault = '' } = Object.assign(rows.at(-1), report);
    console.log(`${String(stallMs).padStart(5)} ms  #${index} ${value}: ${route} ${fault}`);
  });
  const [status, signal] = await once(child, 'close');
  if (status !== 0) console.log(`The server ended with ${signal ?? status} at`, rows.at(-1));

  const worst = (some) => Math.max(0, ...some.map(({ stallMs = 0 }) => stallMs));
  const wide = rows.filter(({ plainKeys }) => plainKeys >= MANY_KEYS);
  console.log(
    `${rows.length} values of ${(size / MIB).toFixed(1)} MiB under a heap of ${heapMb(limits)} MB: ` +
      `worst stall ${worst(rows.filter((row) => !wide.includes(row)))} ms, ` +
      `or ${worst(wide)} ms for the ${wide.length} that a handler takes as an object of ${MANY_KEYS} keys or more; ` +
      `peak resident memory ${rows.at(-1).peakMb} MB\n`,
  );
  return status === 0 && rows.length === indices.length && rows.every(({ fault }) => fault === undefined);
}

(async () => {
  for (const scale of values.scale ? [Number(values.scale)] : [1, 10])
    if (!(await run(scale))) process.exitCode = 1;
})();
