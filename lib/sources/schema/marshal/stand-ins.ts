// Values that an HTTP request can carry and JavaScript's JSON cannot. A validator sees a stand-in for each.
import { bytesOf } from '../../../marshal/scalars';
import type { Variant } from '../document/variant';

const LONG_INTEGER = /^-?[1-9]\d{15,299}$/;
/** Enough for a least length. The API itself judges the rest of a file. */
const SHOWN_BYTES = 1024;

interface StandIn {
  readonly shown: unknown;
  readonly real: Buffer | bigint;
}

/** For bytes where a schema takes binary, and for the string that a script holds in place of a long integer. */
export function standInFor(variants: readonly Variant[], given: unknown): StandIn | undefined {
  if (typeof given === 'string') {
    if (!LONG_INTEGER.test(given) || Number.isSafeInteger(Number(given))) return undefined;
    const isInteger = variants.some((one) => one.admits(Number(given)));
    return isInteger ? { shown: Number(given), real: BigInt(given) } : undefined;
  }
  const bytes = bytesOf(given);
  const isBinary = bytes !== undefined && variants.some((variant) => variant.keyword('format') === 'binary');
  return isBinary ? { shown: bytes.toString('latin1', 0, SHOWN_BYTES), real: bytes } : undefined;
}
