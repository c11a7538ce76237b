import { getHeapStatistics } from 'node:v8';
import { forgetBytes } from '../lua';

const MIB = 1024 * 1024;

/** Near the limit, a collection is forced only after this share of the limit has been allocated again. */
const GARBAGE_ALLOWANCE = 0.25;

/** Counts what a script holds, on the heap and in string buffers, beyond what an idle guest does. */
export class MemoryMeter {
  private readonly limit: number;
  private readonly idleUse: number;
  private readonly idleResident: number;
  private collectAbove: number;

  constructor(memoryMb: number) {
    this.limit = this.collectAbove = memoryMb * MIB;
    this.idleUse = totalUse();
    this.idleResident = process.memoryUsage.rss();
  }

  reset(): void {
    this.collectAbove = this.limit;
  }

  /** Whether the script can hold `wanted` more bytes. Garbage, its own or an earlier script's, never counts. */
  fits(wanted: number): boolean {
    if (wanted > this.limit) return false;
    if (totalUse() - this.idleUse + wanted <= this.collectAbove) return true;
    collect();
    const live = totalUse() - this.idleUse + wanted;
    this.collectAbove = Math.max(this.limit, live + this.limit * GARBAGE_ALLOWANCE);
    return live <= this.limit;
  }

  /** Whether the process stays large with no script in it, and is better replaced. */
  isBloated(): boolean {
    const isLarge = (): boolean => process.memoryUsage.rss() - this.idleResident > this.limit / 2;
    if (!isLarge()) return false;
    collect();
    return isLarge();
  }
}

function totalUse(): number {
  const heap = getHeapStatistics();
  return heap.used_heap_size + heap.external_memory;
}

function collect(): void {
  // The engine keeps the last string that it converted, and V8 the subject of the last successful match.
  forgetBytes();
  /^/.test('');
  (globalThis.gc as () => void)();
}
