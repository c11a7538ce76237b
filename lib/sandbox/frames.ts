/** A frame is the length of its body in four bytes, then the body. */
export const HEADER_BYTES = 4;

/** The descriptor of the pipe in the guest. It is not stdout, where a setup module may log. */
export const CHANNEL_FD = 3;

export function encodeFrame(body: string, encoding: BufferEncoding = 'utf8'): Buffer {
  const length = Buffer.byteLength(body, encoding);
  const frame = Buffer.allocUnsafe(HEADER_BYTES + length);
  frame.writeUInt32LE(length);
  frame.write(body, HEADER_BYTES, encoding);
  return frame;
}

/** Cuts a stream of chunks into the bodies of its frames. */
export class FrameReader {
  private chunks: Buffer[] = [];
  private buffered = 0;
  private needed = HEADER_BYTES;

  constructor(
    private readonly maxBytes: number,
    private readonly onBody: (body: Buffer) => void,
  ) {}

  /** Throws as soon as a frame announces more than `maxBytes`, before any of it is kept. */
  push(chunk: Buffer): void {
    this.chunks.push(chunk);
    this.buffered += chunk.length;
    if (this.buffered < this.needed) return;

    const data = this.chunks.length === 1 ? chunk : Buffer.concat(this.chunks);
    let start = 0;
    for (;;) {
      this.needed = HEADER_BYTES;
      if (data.length - start < this.needed) break;
      const length = data.readUInt32LE(start);
      if (length > this.maxBytes) throw new Error(`a message of ${length} bytes`);
      this.needed += length;
      if (data.length - start < this.needed) break;
      this.onBody(data.subarray(start + HEADER_BYTES, start + this.needed));
      start += this.needed;
    }
    this.buffered = data.length - start;
    this.chunks = this.buffered > 0 ? [data.subarray(start)] : [];
  }
}
