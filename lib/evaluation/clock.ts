/** A script's time limit. It stands still while a person is being asked, or a call with its own limit runs. */
export class Clock {
  private timer: NodeJS.Timeout | undefined;
  private runningSince = 0;
  private pauses = 0;
  private stopped = false;
  private readonly timers = new Set<NodeJS.Timeout>();

  constructor(
    private remainingMs: number,
    private readonly expire: () => void,
  ) {}

  get leftMs(): number {
    return this.remainingMs - (this.timer === undefined ? 0 : performance.now() - this.runningSince);
  }

  run(): void {
    if (this.stopped || this.pauses > 0 || this.timer !== undefined) return;
    this.runningSince = performance.now();
    this.timer = setTimeout(this.expire, Math.max(0, this.remainingMs));
  }

  /** Gives the function that ends this pause. Pauses can overlap. */
  pause(): () => void {
    this.halt();
    this.pauses += 1;
    return () => {
      this.pauses -= 1;
      this.run();
    };
  }

  /** A timer in real time that does not outlive the script. It gives the function that clears it. */
  after(ms: number, action: () => void): () => void {
    const clear = (): void => {
      clearTimeout(timer);
      this.timers.delete(timer);
    };
    const timer = setTimeout(() => {
      clear();
      action();
    }, ms);
    this.timers.add(timer);
    return clear;
  }

  stop(): void {
    this.halt();
    this.stopped = true;
    this.timers.forEach((timer) => clearTimeout(timer));
  }

  private halt(): void {
    this.remainingMs = this.leftMs;
    clearTimeout(this.timer);
    this.timer = undefined;
  }
}
