/** A frame is the length of its body in four bytes, then the body. */
export const HEADER_BYTES = 4;

/** The descriptor of the pipe in the guest. It is not stdout, where a setup module may log. */
export const CHANNEL_FD = 3;

export function encodeFrame(body: string, encoding: BufferEncoding = 'utf8', bytesToFollow = 0): Buffer {
  const length = Buffer.byteLength(body, encoding);
  const frame = Buffer.allocUnsafe(HEADER_BYTES + length);
  frame.writeUInt32LE(length + bytesToFollow);
  frame.write(body, HEADER_BYTES, encoding);
  return frame;
}

/** Cuts a stream of chunks into the bodies of its frames. */
export class FrameReader {
  private chunks: Buffer[] = [];
  private buffered = 0;
  private length: number | undefined;

  constructor(private readonly maxBytes: number) {}

  push(chunk: Buffer): void {
    this.chunks.push(chunk);
    this.buffered += chunk.length;
  }

  /** The size of the next body, once its header has come. Throws if that is more than `maxBytes`. */
  nextLength(): number | undefined {
    this.length ??= this.take(HEADER_BYTES)?.readUInt32LE();
    if ((this.length ?? 0) > this.maxBytes) throw new Error(`a message of ${this.length} bytes`);
    return this.length;
  }

  /** The next body, once all of it has come. */
  nextBody(): Buffer | undefined {
    const length = this.nextLength();
    const body = length === undefined ? undefined : this.take(length);
    if (body !== undefined) this.length = undefined;
    return body;
  }

  private take(length: number): Buffer | undefined {
    if (this.buffered < length) return undefined;
    const [first] = this.chunks;
    const data = first !== undefined && this.chunks.length === 1 ? first : Buffer.concat(this.chunks);
    this.buffered -= length;
    this.chunks = this.buffered > 0 ? [data.subarray(length)] : [];
    return data.subarray(0, length);
  }
}
