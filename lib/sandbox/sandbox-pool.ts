import { type LaunchPlan, planLaunch } from './launch';
import { PendingRun, type RunPlace } from './pending-run';
import type { Outcome, Run, RunListener, RunRequest, SandboxOptions } from './run';
import { Sandbox, type SandboxOwner } from './sandbox';

/** How long a sandbox beyond the first may stay idle. */
const SURPLUS_IDLE_MS = 30_000;
/** A sandbox that dies unused within this time is not replaced, or a lasting fault would restart it for ever. */
const SETTLED_MS = 1000;

/** Warm sandbox processes, started on demand, and the runs that wait for one. */
export class SandboxPool {
  private readonly all = new Set<Sandbox>();
  private readonly starting = new Set<Sandbox>();
  /** The last one is used first, so that it stays hot and the others age. */
  private idle: Sandbox[] = [];
  private waiting: PendingRun[] = [];
  private unsettled = 0;
  private plan: LaunchPlan | undefined;
  private isPlanning = false;
  private sweeper: NodeJS.Timeout | undefined;
  private closing: Promise<void> | undefined;
  private onEmpty: (() => void) | undefined;

  private readonly owner: SandboxOwner = {
    free: (sandbox) => {
      this.starting.delete(sandbox);
      this.idle.push(sandbox);
      sandbox.hold(false);
      this.dispatch();
    },
    gone: (sandbox, cause, unstarted) => this.forget(sandbox, cause, unstarted),
  };

  private readonly queue: RunPlace = {
    reply: () => undefined,
    stop: (run) => {
      this.waiting = this.waiting.filter((other) => other !== run);
      run.settle({ kind: 'stopped' });
      this.holdStarting();
    },
  };

  /** Starts nothing. `report` hears why a sandbox could not start, when no run's outcome will say so. */
  constructor(
    private readonly options: SandboxOptions,
    private readonly report: (message: string) => void,
  ) {}

  /** Starts a sandbox, unless one is ready or on its way, so that the next run need not wait for it. */
  warm(): void {
    const spare = this.idle.length + this.starting.size > 0;
    if (this.closing || spare || this.all.size >= this.options.limits.sandboxes) return;
    if (this.plan) this.grow(this.plan);
    else this.makePlan();
  }

  /** The listener hears nothing before this has returned. */
  run(request: RunRequest, listener: RunListener): Run {
    const run = new PendingRun(request, listener);
    const { sandboxes, queue } = this.options.limits;
    if (this.closing) {
      run.settle({ kind: 'stopped' });
    } else if (this.unsettled >= sandboxes + queue) {
      run.settle({ kind: 'busy' });
    } else {
      this.unsettled++;
      void run.outcome.then(() => this.unsettled--);
      run.place = this.queue;
      this.waiting.push(run);
      void Promise.resolve().then(() => this.dispatch());
    }
    return run;
  }

  /** Stops every run, and resolves when every process is gone. */
  close(): Promise<void> {
    this.closing ??= new Promise((resolve) => {
      this.onEmpty = resolve;
      clearInterval(this.sweeper);
      for (const run of this.waiting) run.stop();
      for (const sandbox of this.all) sandbox.stop();
      if (this.all.size === 0) resolve();
    });
    return this.closing;
  }

  private dispatch(): void {
    while (this.waiting.length > 0 && this.idle.length > 0) {
      (this.idle.pop() as Sandbox).begin(this.waiting.shift() as PendingRun);
    }
    while (this.waiting.length > this.starting.size && this.all.size < this.options.limits.sandboxes) {
      if (!this.plan) return this.makePlan();
      this.grow(this.plan);
    }
    this.holdStarting();
  }

  private holdStarting(): void {
    for (const sandbox of this.starting) sandbox.hold(this.waiting.length > 0);
  }

  /** A failure is not remembered, since whatever is missing may be there for the next run. */
  private makePlan(): void {
    if (this.isPlanning) return;
    this.isPlanning = true;
    planLaunch(this.options).then(
      (plan) => {
        this.plan = plan;
        this.warm();
        this.dispatch();
      },
      ({ message }: Error) => {
        this.isPlanning = false;
        if (this.waiting.length === 0) this.report(`No sandbox could start. ${message}`);
        for (const run of this.waiting.splice(0)) run.settle({ kind: 'no-sandbox', message });
      },
    );
  }

  private grow(plan: LaunchPlan): void {
    try {
      const sandbox = new Sandbox(plan, this.owner);
      this.all.add(sandbox);
      this.starting.add(sandbox);
    } catch (error) {
      this.failStart(`The sandbox could not start (${(error as Error).message}).`);
    }
    if (this.all.size > 1) this.sweeper ??= setInterval(() => this.sweep(), SURPLUS_IDLE_MS / 2).unref();
  }

  /** A run survives one failed start but not two, so a lasting fault empties the queue and cannot loop. */
  private failStart(cause: string): void {
    const message = `${cause} Sandboxes run on ${this.plan?.node}, and nodePath can name another Node.`;
    const [run] = this.waiting;
    if (!run || this.waiting.length <= this.starting.size || ++run.failedStarts < 2) {
      return this.report(`A sandbox failed to start. ${message}`);
    }
    this.waiting.shift();
    run.settle({ kind: 'no-sandbox', message });
  }

  private forget(sandbox: Sandbox, cause: Outcome, unstarted: PendingRun | undefined): void {
    this.all.delete(sandbox);
    this.idle = this.idle.filter((other) => other !== sandbox);
    if (this.closing) {
      if (this.all.size === 0) this.onEmpty?.();
      return;
    }
    if (this.starting.delete(sandbox))
      this.failStart('message' in cause ? cause.message : 'The sandbox ran out of memory.');
    if (unstarted) this.retry(unstarted, cause);
    this.dispatch();
    const age = performance.now() - (sandbox.freeSince ?? Infinity);
    if (sandbox.used || age > SETTLED_MS) this.warm();
  }

  /** Requeues a run that a dead sandbox never read. It gets one try for each sandbox, and one for a new one. */
  private retry(run: PendingRun, cause: Outcome): void {
    if (run.attempts > this.options.limits.sandboxes) return run.settle(cause);
    run.place = this.queue;
    this.waiting.unshift(run);
  }

  private sweep(): void {
    const cutoff = performance.now() - SURPLUS_IDLE_MS;
    while (this.idle.length > 1 && (this.idle[0]?.freeSince ?? 0) <= cutoff) this.idle.shift()?.stop();
  }
}
