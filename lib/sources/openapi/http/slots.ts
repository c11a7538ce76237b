/** Limits the requests in flight. Waiting scripts take turns, so that one with many calls does not hold up the others. */
export class Slots {
  /** Each script's waiting calls, by the signal that ends it. The script whose turn is next comes first. */
  private readonly waiting = new Map<AbortSignal, Set<() => void>>();

  constructor(private free: number) {}

  /** Rejects, without having started `work`, if the signal fires first. */
  async run<Result>(signal: AbortSignal, work: () => Promise<Result>): Promise<Result> {
    signal.throwIfAborted();
    if (this.free > 0) this.free -= 1;
    else await this.turnOf(signal);
    try {
      return await work();
    } finally {
      this.passOn();
    }
  }

  private turnOf(signal: AbortSignal): Promise<void> {
    return new Promise((resolve, reject) => {
      const leave = (): void => {
        this.waiting.delete(signal);
        reject(signal.reason as Error);
      };
      const start = (): void => resolve(signal.removeEventListener('abort', leave));
      signal.addEventListener('abort', leave);
      this.waiting.set(signal, (this.waiting.get(signal) ?? new Set<() => void>()).add(start));
    });
  }

  private passOn(): void {
    const [[signal, calls] = []] = this.waiting;
    const [start] = calls ?? [];
    if (signal === undefined || calls === undefined || start === undefined) return void (this.free += 1);
    calls.delete(start);
    this.waiting.delete(signal);
    if (calls.size > 0) this.waiting.set(signal, calls);
    start();
  }
}
