import type { Limits } from '../../lib/sandbox/limits';
import { resolveLimits } from '../../lib/server/resolve-limits';
import type { CallReply, GuestCall, SandboxOptions } from '../../lib/sandbox/run';
import { SandboxPool } from '../../lib/sandbox/pool/sandbox-pool';

export const FUNCTIONS = [
  'echo',
  'later',
  'hang',
  'fail',
  'nothing',
  'create_order',
  'orders.find',
  'orders.cancel',
];

type Options = Partial<Omit<SandboxOptions, 'limits'>> & { limits?: Partial<Limits> };

export function createPool({ limits, ...options }: Options = {}) {
  return new SandboxPool(
    {
      prelude: [],
      setup: [],
      timeZone: 'UTC',
      ...options,
      limits: resolveLimits(limits).limits,
    },
    () => {},
  );
}

function answer({ name, args }: GuestCall): CallReply | undefined {
  if (name === 'hang') return undefined;
  if (name === 'fail') return { error: 'fail: out of stock' };
  return name === 'nothing' ? {} : { value: [JSON.stringify(args[0] ?? null)] };
}

/** Starts a script whose API functions answer with their first argument, and records all that the pool says. */
export function start(pool: SandboxPool, code: string, { functions = FUNCTIONS, compileOnly = false } = {}) {
  const heard = { started: 0, output: '', skipped: 0, calls: [] as GuestCall[], aborts: [] as unknown[] };
  let onHang: () => void;
  const hanging = new Promise<void>((resolve) => (onHang = resolve));
  const run = pool.run(
    { code, functions, compileOnly },
    {
      started: () => heard.started++,
      print(text, skipped) {
        heard.output += text;
        heard.skipped += skipped;
      },
      call(call, claim) {
        claim.release();
        heard.calls.push(call);
        const reply = answer(call);
        if (!reply) onHang();
        else if (call.name === 'later') setImmediate(() => run.reply(call.id, reply));
        else run.reply(call.id, reply);
      },
      aborted: (message, line) => heard.aborts.push({ message, line }),
    },
  );
  return {
    run,
    heard,
    hanging,
    ended: run.outcome
      .finally(() => run.release())
      .then((outcome) => ({ outcome: outcome as any, ...heard })),
  };
}

export const runIn = (...args: Parameters<typeof start>) => start(...args).ended;
