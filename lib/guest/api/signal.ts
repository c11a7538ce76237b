/** Something that happens once, and that one task may be waiting for. */
export class Signal {
  fired = false;
  listener: (() => void) | undefined;

  fire(): void {
    if (this.fired) return;
    this.fired = true;
    this.listener?.();
  }
}
