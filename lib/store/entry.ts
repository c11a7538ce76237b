// An entry is a line such as `yith/1 1767225600000 42`, then its body. The line has the format, the time at which
// the entry expires, and the size of the body. A body is UTF-8, since an author's store holds text.
import { StoreError } from './store';

const FORMAT = 1;
const HEADER = /^yith\/(\d+)(?: (\d+) (\d+)\n)?/;
export const HEADER_BYTES = 64;

export function withHeader(body: Buffer, expires: number): Buffer {
  return Buffer.concat([Buffer.from(`yith/${FORMAT} ${expires} ${body.length}\n`), body]);
}

/** Nothing if the entry has expired. */
export function bodyOf(stored: Buffer): Buffer | undefined {
  const [header = '', format, expires, size] = HEADER.exec(stored.toString('latin1', 0, HEADER_BYTES)) ?? [];
  if (Number(format) > FORMAT) {
    const versions = `format ${format}; this one reads format ${FORMAT}`;
    throw new StoreError('unreadable', `it was stored by a newer version of Yith (${versions})`);
  }
  if (stored.length !== header.length + Number(size))
    throw new StoreError('unreadable', 'what is in the store is damaged');
  return Number(expires) > Date.now() ? stored.subarray(header.length) : undefined;
}

/** When the entry that starts with these bytes expires, or NaN if they do not say. */
export function expiryOf(start: Buffer | string): number {
  return Number(HEADER.exec(start.slice(0, HEADER_BYTES).toString())?.[2]);
}
