import type { CallReply, Outcome, Run, RunListener, RunRequest } from './run';

/** Where a run is at the moment: in the queue, or in a sandbox. */
export interface RunPlace {
  reply(id: number, reply: CallReply): void;
  stop(run: PendingRun): void;
}

/** A run from the moment that it is asked for until its outcome is known. */
export class PendingRun implements Run {
  readonly outcome: Promise<Outcome>;
  stopped = false;
  /** How many sandboxes have been given the script. All but the last died without reading it. */
  attempts = 0;
  /** How many sandboxes have died while starting for it. */
  failedStarts = 0;
  place: RunPlace | undefined;
  private resolve!: (outcome: Outcome) => void;

  constructor(
    readonly request: RunRequest,
    readonly listener: RunListener,
  ) {
    this.outcome = new Promise((resolve) => (this.resolve = resolve));
  }

  reply(id: number, reply: CallReply): void {
    if (!this.stopped) this.place?.reply(id, reply);
  }

  stop(): void {
    if (this.stopped) return;
    this.stopped = true;
    this.place?.stop(this);
  }

  settle(outcome: Outcome): void {
    this.place = undefined;
    this.resolve(this.stopped ? { kind: 'stopped' } : outcome);
  }
}
