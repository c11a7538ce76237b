import { spend } from '../hooks';
import type { LuaState } from '../internals';
import { type Integer, plus } from '../values/integers';
import type { Table } from '../values/table';
import { INTEGER, type NativeFunction, TABLE, write } from '../values/value';
import { clear, slotAt } from './stack';
import { keyOf } from './tables';

/** The iterators whose work {@link iterateInPlace} can do. */
export const knownIterators: { entries?: NativeFunction; elements?: NativeFunction } = {};

/**
 * Does one step of a `for` loop over `pairs` or `ipairs` without a call. The iterator, its table and the
 * control value stand from `index` on, then the loop's variables. Gives false if the call is needed.
 */
export function iterateInPlace(L: LuaState, index: number, variables: number): boolean {
  if (slotAt(L, index + 1).type !== TABLE || variables > 2) return false;
  const iterator = slotAt(L, index).value;
  const table = slotAt(L, index + 1).value as Table;
  const control = slotAt(L, index + 2);
  // The compiler leaves room for a call's three values, so both of these exist.
  const key = slotAt(L, index + 3);
  const value = slotAt(L, index + 4);
  if (iterator === knownIterators.entries) {
    const position = table.nextPosition(keyOf(control));
    if (position < 0) {
      clear(key);
      return position === -1;
    }
    write(key, table.keyAt(position));
    write(value, table.valueAt(position));
  } else if (iterator === knownIterators.elements && control.type === INTEGER) {
    const next = plus(control.value as Integer, 1);
    if (typeof next !== 'number') return false;
    const element = table.getIndex(next);
    if (element === undefined) {
      clear(key);
      return table.metatable === null;
    }
    write(key, next);
    write(value, element);
  } else {
    return false;
  }
  spend(1);
  return true;
}
