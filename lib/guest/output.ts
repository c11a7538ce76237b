import { send } from './channel';

/**
 * Sends what a script prints at once, since its process may be killed at any moment. Past the budget it
 * only counts.
 */
export class Output {
  private skipped = 0;
  private hasLost = false;

  constructor(private room: number) {}

  /** Prints texts as Lua's `print` does: tabs between them and a newline after. */
  writeLine(texts: readonly string[]): void {
    // The texts can be huge, so only the part that will be sent is joined.
    let kept = '';
    let length = Math.max(texts.length, 1);
    texts.forEach((text, index) => {
      length += text.length;
      if (kept.length <= this.room) kept += (index > 0 ? '\t' : '') + text.slice(0, this.room + 1);
    });
    if (length <= this.room) {
      this.room -= length;
      return send({ type: 'print', text: `${kept}\n`, skipped: 0 });
    }
    if (this.hasLost) {
      this.skipped += length;
      return;
    }
    const splitsCharacter = (kept.codePointAt(this.room - 1) ?? 0) > 0xffff;
    const text = kept.slice(0, splitsCharacter ? this.room - 1 : this.room);
    this.room = 0;
    this.hasLost = true;
    send({ type: 'print', text, skipped: length - text.length });
  }

  /** Reports the characters that have been counted since the last report. */
  flush(): void {
    if (this.skipped === 0) return;
    send({ type: 'print', text: '', skipped: this.skipped });
    this.skipped = 0;
  }
}
