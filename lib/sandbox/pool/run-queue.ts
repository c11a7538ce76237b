import { type Limits, queueMsOf } from '../limits';
import type { PendingRun } from './pending-run';

/** How often a waiting run is looked at. A deadlock is declared only when it has lasted this long. */
const LOOK_MS = 1000;
/** The part of all places that one caller leaves to the others. */
const RESERVED_SHARE = 1 / 8;

/** What the queue needs to know of the pool. */
export interface Sandboxes {
  running(): PendingRun[];
  /** How many there can be at the moment. */
  most(): number;
  /** How many are starting, and will each take a run. */
  starting(): number;
}

/** The runs that wait for a sandbox. Callers take turns, and no wait is endless. */
export class RunQueue {
  /** Each caller's runs, oldest first. The caller who was served last comes last. */
  private readonly lines = new Map<string | undefined, PendingRun[]>();
  private readonly timers = new Map<PendingRun, NodeJS.Timeout>();
  private readonly unsettled = new Set<PendingRun>();
  private readonly unsettledOf = new Map<string | undefined, number>();

  constructor(
    private readonly limits: Limits,
    private readonly sandboxes: Sandboxes,
  ) {}

  get waiting(): PendingRun[] {
    return [...this.lines.values()].flat();
  }

  /** How many runs could start now if there were sandboxes for them. */
  get ready(): number {
    let count = 0;
    for (const [caller, line] of this.lines) count += Math.min(line.length, this.allowance(caller, line));
    return count;
  }

  /** Takes a new run in, or settles it as busy. */
  admit(run: PendingRun): boolean {
    const { caller } = run.request;
    const places = this.limits.sandboxes + this.limits.queue;
    const own = this.unsettledOf.get(caller) ?? 0;
    const isFull = this.unsettled.size >= places;
    const share = Math.max(1, Math.floor(places * (1 - RESERVED_SHARE)));
    if (isFull || (caller !== undefined && !run.request.parent && own >= share)) {
      run.settle(isFull ? { kind: 'busy' } : { kind: 'busy', cause: 'share' });
      return false;
    }
    this.count(run, 1);
    void run.outcome.then(() => this.count(run, -1));
    // A handler is waiting for a nested run, and holds a sandbox meanwhile.
    this.add(run, run.request.parent !== undefined);
    return true;
  }

  add(run: PendingRun, atFront: boolean): void {
    const line = this.lines.get(run.request.caller) ?? [];
    if (atFront) line.unshift(run);
    else line.push(run);
    this.lines.set(run.request.caller, line);
  }

  /** The run whose turn it is. */
  peek(): PendingRun | undefined {
    for (const [caller, line] of this.lines) if (this.allowance(caller, line) > 0) return line[0];
    return undefined;
  }

  /** Removes the run whose turn it is, and sends its caller to the back. */
  next(): PendingRun | undefined {
    const run = this.peek();
    if (run === undefined) return undefined;
    this.remove(run);
    const line = this.lines.get(run.request.caller);
    if (line && this.lines.delete(run.request.caller)) this.lines.set(run.request.caller, line);
    return run;
  }

  remove(run: PendingRun): void {
    const line = this.lines.get(run.request.caller) ?? [];
    if (line.includes(run)) line.splice(line.indexOf(run), 1);
    if (line.length === 0) this.lines.delete(run.request.caller);
    clearInterval(this.timers.get(run));
    this.timers.delete(run);
  }

  /** Starts the deadline of a run that found no sandbox free. */
  watch(run: PendingRun): void {
    const allowedMs = queueMsOf(this.limits);
    const deadline = performance.now() + allowedMs;
    const look = (): void => {
      if (this.ready <= this.sandboxes.starting() && this.ready === this.waiting.length) return;
      const isDeadlocked = run.request.parent?.() !== undefined && this.isDeadlocked();
      if (!isDeadlocked && performance.now() + 1 < deadline) return;
      this.remove(run);
      run.settle({ kind: 'busy', cause: isDeadlocked ? 'deadlock' : 'deadline' });
    };
    this.timers.set(run, setInterval(look, Math.min(allowedMs, LOOK_MS)));
  }

  /** How many more sandboxes a caller may take. An authenticated one leaves the last to the others. */
  private allowance(caller: string | undefined, line: readonly PendingRun[]): number {
    if (caller === undefined) return Infinity;
    const running = this.sandboxes.running().filter(({ request }) => request.caller === caller).length;
    return Math.max(Math.max(1, this.sandboxes.most() - 1) - running, line[0]?.request.parent ? 1 : 0);
  }

  private isDeadlocked(): boolean {
    const blocked = new Set([...this.unsettled].map(({ request }) => request.parent?.()));
    const running = this.sandboxes.running();
    return running.length >= this.sandboxes.most() && running.every((run) => blocked.has(run));
  }

  private count(run: PendingRun, change: 1 | -1): void {
    const { caller } = run.request;
    const own = (this.unsettledOf.get(caller) ?? 0) + change;
    if (own > 0) this.unsettledOf.set(caller, own);
    else this.unsettledOf.delete(caller);
    if (change > 0) this.unsettled.add(run);
    else this.unsettled.delete(run);
  }
}
