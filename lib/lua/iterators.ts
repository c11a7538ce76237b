// The iterators of `pairs` and `ipairs`, and the way round calling them in a `for` loop.
import { anyArgument, exactIntegerArgument, getWithMetamethods, push, tableArgument } from './access';
import type { LuaState } from './internals';
import { knownIterators } from './runtime/loops';
import { setTop } from './runtime/stack';
import { nextEntry } from './runtime/tables';
import { plus } from './values/integers';

/** Lua's `next`. */
export function nextOf(L: LuaState): number {
  const table = tableArgument(L, 1);
  table.watcher?.walked();
  const keyIndex = L.ci.funcOff + 2;
  setTop(L, keyIndex + 2);
  return nextEntry(L, table, keyIndex) ? 2 : push(L, undefined);
}

/** The function that `ipairs` returns. */
export function nextOfList(L: LuaState): number {
  const index = plus(exactIntegerArgument(L, 2), 1);
  const element = getWithMetamethods(L, anyArgument(L, 1), index);
  return element === undefined ? push(L, undefined) : push(L, index) + push(L, element);
}

knownIterators.entries = nextOf;
knownIterators.elements = nextOfList;
