import { setTimeout as sleep } from 'node:timers/promises';
import { LuaError } from 'yith';

/** A longer wait would use up the script's time, so the model is told of it instead. */
const LONGEST_WAIT_MS = 20_000;

/** Lets requests through one at a time, in order, with a pause from the end of one to the start of the next. */
export class Pace {
  private queue: Promise<unknown> = Promise.resolve();
  private notBefore = 0;

  constructor(readonly intervalMs: number) {}

  /** A request that is cancelled while it waits is never sent, and costs the others no pause. */
  run<Result>(request: () => Promise<Result>, signal: AbortSignal): Promise<Result> {
    const result = this.queue.then(async () => {
      await this.untilFree(signal);
      return request().finally(() => this.holdFor(this.intervalMs));
    });
    this.queue = result.catch(() => undefined);
    return result;
  }

  holdFor(ms: number): void {
    this.notBefore = Math.max(this.notBefore, performance.now() + ms);
  }

  private async untilFree(signal: AbortSignal): Promise<void> {
    signal.throwIfAborted();
    // A timer can fire a little early.
    while (performance.now() < this.notBefore) {
      const wait = this.notBefore - performance.now();
      if (wait > Math.max(LONGEST_WAIT_MS, this.intervalMs)) {
        throw new LuaError(
          `arXiv has asked for a pause. Try again in ${Math.ceil(wait / 1000)} seconds; ` +
            'list_papers and read_paper still work.',
        );
      }
      await sleep(Math.max(wait, 1), undefined, { signal });
    }
  }
}
