import { reserve, spend } from '../hooks';
import type { Value } from './value';

const MOST_BITS = 30;
const POINTER_BYTES = 8;

/** The least power of two that holds `count` things; 0 for none. */
export function capacityFor(count: number): number {
  return count <= 1 ? count : 1 << bitsFor(count);
}

function bitsFor(count: number): number {
  return 32 - Math.clz32(count - 1);
}

/** Whether a key could stand in an array part. */
export function isIndex(key: Value): key is number {
  return typeof key === 'number' && (key | 0) === key && key > 0 && key <= 2 ** MOST_BITS;
}

/** A copy of `array`, cut or padded with nils to `size`. */
export function resized(array: readonly Value[], size: number): Value[] {
  reserve(size * POINTER_BYTES);
  const copy = new Array<Value>(size);
  for (let at = 0; at < size; at++) copy[at] = at < array.length ? array[at] : undefined;
  return copy;
}

/**
 * The size that real Lua gives an array part: the largest power of two that would be more than half used.
 *
 * @param dense How many leading elements of `array` are all that it holds, or -1 if it has holes.
 * @param others The indices that are not in `array`.
 */
export function bestArraySize(array: readonly Value[], dense: number, others: readonly number[]): number {
  const countByBits = new Array<number>(MOST_BITS + 1).fill(0);
  const count = (index: number): void => void (countByBits[bitsFor(index)] = usedAt(bitsFor(index)) + 1);
  const usedAt = (bits: number): number => countByBits[bits] as number;
  others.forEach(count);
  if (dense < 0) {
    spend(array.length);
    array.forEach((value, at) => value !== undefined && count(at + 1));
  }
  let best = 0;
  let used = 0;
  for (let bits = 0, size = 1; bits <= MOST_BITS; bits++, size *= 2) {
    used += usedAt(bits);
    if (used + Math.min(Math.max(dense, 0), size) > size / 2) best = size;
  }
  return best;
}

/** A border between a used index `low` (or 0) and an unused one `high`, found as real Lua finds it. */
export function bisectBorder(table: { getIndex(index: number): Value }, low: number, high: number): number {
  while (high - low > 1) {
    const middle = low + Math.floor((high - low) / 2);
    if (table.getIndex(middle) === undefined) high = middle;
    else low = middle;
  }
  return low;
}
