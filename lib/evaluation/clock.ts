/** A time limit that stands still while a person is being asked. */
export class Clock {
  private timer: NodeJS.Timeout | undefined;
  private runningSince = 0;
  private stopped = false;

  constructor(
    private remainingMs: number,
    private readonly expire: () => void,
  ) {}

  get leftMs(): number {
    return this.remainingMs - (this.timer === undefined ? 0 : performance.now() - this.runningSince);
  }

  run(): void {
    if (this.stopped || this.timer !== undefined) return;
    this.runningSince = performance.now();
    this.timer = setTimeout(this.expire, Math.max(0, this.remainingMs));
  }

  pause(): void {
    if (this.timer === undefined) return;
    clearTimeout(this.timer);
    this.timer = undefined;
    this.remainingMs -= performance.now() - this.runningSince;
  }

  stop(): void {
    this.pause();
    this.stopped = true;
  }
}
