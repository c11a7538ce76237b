const JOINED_AT_ONCE = 4096;

/** Joins many small pieces. A list of them takes far more room than their text, so it is kept short. */
export class Joiner {
  private joined = '';
  private readonly pieces: string[] = [];

  constructor(private readonly separator: string) {}

  add(piece: string): void {
    if (this.pieces.length >= JOINED_AT_ONCE) {
      this.joined += this.pieces.splice(0).join(this.separator) + this.separator;
    }
    this.pieces.push(piece);
  }

  join(): string {
    return this.joined + this.pieces.join(this.separator);
  }
}
