// Measures each runaway against its bounds: an end within 2 s, a server that stays responsive, and resident
// memory under twice memoryMb plus a sandbox's idle size. It reads /proc, so it needs Linux.
// Usage: npx ts-node spec/external/runaways.ts [NAME...]
import { readFileSync } from 'node:fs';
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { sandboxesOf } from '../sandbox/processes';
import { RUNAWAY_LIMITS, RUNAWAYS } from '../sandbox/runaways';
import { shopServer } from '../support/shop';

const DEADLINE_MS = 2000;

/** The kernel's own high-water mark, so that only the last moment before a kill can be missed. */
function peakMb(pid: number) {
  try {
    return Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1] ?? 0) / 1024;
  } catch {
    return 0;
  }
}

async function measure({ name, code, cause }: (typeof RUNAWAYS)[number]) {
  const server = shopServer({ limits: RUNAWAY_LIMITS });
  await server.evaluate('return 1');
  const [pid] = sandboxesOf();
  const idle = peakMb(pid);
  let peak = idle;
  const sample = () => (peak = Math.max(peak, peakMb(pid)));
  const sampler = setInterval(sample, 1);
  const stalls = monitorEventLoopDelay({ resolution: 1 });
  stalls.enable();
  const start = performance.now();
  const { error } = await server.evaluate(code);
  const ms = performance.now() - start;
  stalls.disable();
  clearInterval(sampler);
  sample();
  const next = await server.evaluate('return 1');
  await server.close();

  const isBounded = ms < DEADLINE_MS && peak < 2 * RUNAWAY_LIMITS.memoryMb + idle;
  return {
    name,
    ended: error?.kind,
    ms: Math.round(ms),
    'MB over idle': Math.round(peak - idle),
    'server stall ms': Math.round(stalls.max / 1e6),
    ok: isBounded && next.ok && cause.test(error?.message ?? ''),
  };
}

async function main() {
  const names = process.argv.slice(2);
  const rows = [];
  for (const runaway of RUNAWAYS) {
    if (names.length === 0 || names.includes(runaway.name)) rows.push(await measure(runaway));
  }
  console.table(rows);
  process.exitCode = rows.length > 0 && rows.every(({ ok }) => ok) ? 0 : 1;
}

void main();
