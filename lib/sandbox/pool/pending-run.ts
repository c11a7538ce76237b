import type { CallReply, Outcome, Run, RunListener, RunRequest } from '../run';
import { NO_CLAIM } from './room';

/** Where a run is at the moment: in the queue, or in a sandbox. */
export interface RunPlace {
  readonly isWaitingForRoom?: boolean;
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
  /** What must settle before the listener hears another call. */
  readonly holds = new Set<Promise<unknown>>();
  private claim = NO_CLAIM;
  private resolve!: (outcome: Outcome) => void;

  constructor(
    readonly request: RunRequest,
    readonly listener: RunListener,
  ) {
    this.outcome = new Promise((resolve) => (this.resolve = resolve));
  }

  get isWaitingForRoom(): boolean {
    return this.place?.isWaitingForRoom ?? false;
  }

  holdCalls(work: Promise<unknown>): void {
    const lift = (): unknown => this.holds.delete(hold);
    const hold: Promise<unknown> = work.then(lift, lift);
    this.holds.add(hold);
  }

  release(): void {
    this.claim.release();
  }

  reply(id: number, reply: CallReply): void {
    if (!this.stopped) this.place?.reply(id, reply);
  }

  stop(): void {
    if (this.stopped) return;
    this.stopped = true;
    this.place?.stop(this);
  }

  settle(outcome: Outcome, claim = NO_CLAIM): void {
    this.claim = claim;
    this.place = undefined;
    this.resolve(this.stopped ? { kind: 'stopped' } : outcome);
  }
}
