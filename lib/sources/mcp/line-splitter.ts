/** Twice the widest `valueBytes` is as long as a string can be. */
const LONGEST_LINE = 256 * 1024 * 1024;

/** Gathers text into lines. `readline` would also split at U+2028, which JSON strings can hold. */
export class LineSplitter {
  /** What came after the last newline. */
  rest = '';

  /** @throws RangeError if a line grows too long to hold. */
  push(text: string): string[] {
    const lines = text.split('\n');
    lines[0] = this.rest + lines[0];
    this.rest = lines.pop() ?? '';
    if (this.rest.length <= LONGEST_LINE) return lines;
    this.rest = '';
    throw new RangeError('it sent a message of more than 256 MiB');
  }
}
