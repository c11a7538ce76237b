// Lua's sort is not stable. Where elements tie, only the same quicksort gives the same order.
import {
  argument,
  badArgument,
  call,
  lauxlib,
  lessThan,
  lua,
  type LuaState,
  raise,
  type Value,
} from '../index';
import { CHANGE, List } from './list';

const LONGEST_WITH_MIDDLE_PIVOT = 100;
const LOPSIDED_RATIO = 128;

class Sorter {
  constructor(
    private readonly L: LuaState,
    private readonly list: List,
    private readonly comparator: Value,
  ) {}

  sort(low: number, high: number, seed: number): void {
    while (low < high) {
      this.order(low, high);
      if (high - low === 1) return;
      const quarter = (high - low) >>> 2;
      const short = high - low < LONGEST_WITH_MIDDLE_PIVOT || seed === 0;
      const middle = short ? (low + high) >>> 1 : low + quarter + (seed % (quarter * 2));
      if (!this.order(low, middle)) this.order(middle, high);
      if (high - low === 2) return;
      const pivot = this.partition(low, middle, high);
      const smaller = Math.min(pivot - low, high - pivot);
      // Recursing into the smaller side bounds the depth.
      if (pivot - low < high - pivot) {
        this.sort(low, pivot - 1, seed);
        low = pivot + 1;
      } else {
        this.sort(pivot + 1, high, seed);
        high = pivot - 1;
      }
      if (Math.floor((high - low) / LOPSIDED_RATIO) > smaller) seed = Math.floor(Math.random() * 2 ** 32);
    }
  }

  private before(left: Value, right: Value): boolean {
    if (this.comparator !== undefined) {
      const answer = call(this.L, this.comparator, left, right);
      return answer !== undefined && answer !== false;
    }
    if (typeof left === 'number' && typeof right === 'number') return left < right;
    return lessThan(this.L, left, right);
  }

  /** Swaps two elements if they are out of order, and says whether it did. */
  private order(first: number, second: number): boolean {
    const firstValue = this.list.get(first);
    const secondValue = this.list.get(second);
    if (!this.before(secondValue, firstValue)) return false;
    this.list.set(first, secondValue);
    this.list.set(second, firstValue);
    return true;
  }

  /** Splits the range around the element at `middle`, and gives the place where that ends up. */
  private partition(low: number, middle: number, high: number): number {
    const list = this.list;
    const pivot = list.get(middle);
    list.set(middle, list.get(high - 1));
    list.set(high - 1, pivot);
    let up = low;
    let down = high - 1;
    for (;;) {
      let large: Value;
      let small: Value;
      while (this.before((large = list.get(++up)), pivot)) {
        if (up === high - 1) raise(this.L, 'invalid order function for sorting');
      }
      while (this.before(pivot, (small = list.get(--down)))) {
        if (down < up) raise(this.L, 'invalid order function for sorting');
      }
      if (down < up) {
        list.set(high - 1, large);
        list.set(up, pivot);
        return up;
      }
      list.set(up, small);
      list.set(down, large);
    }
  }
}

export function sort(L: LuaState): number {
  const list = new List(L, 1, CHANGE);
  const length = Number(list.length());
  if (length <= 1) return 0;
  if (length >= 2 ** 31 - 1) badArgument(L, 1, 'array too big');
  const comparator = argument(L, 2);
  if (comparator !== undefined) lauxlib.luaL_checktype(L, 2, lua.LUA_TFUNCTION);
  new Sorter(L, list, comparator).sort(1, length, 0);
  return 0;
}
