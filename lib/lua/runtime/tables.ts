// Table access as the interpreter and the stack API ask for it: with slots, and with metamethods.
import { type Instruction, ldebug, ltm, type LuaState, type Slot } from '../internals';
import { wholeToInteger } from '../values/integers';
import { Layout } from '../values/layout';
import { toBytes } from '../values/strings';
import { Table } from '../values/table';
import { FLOAT, NIL, read, STRING, TABLE, typeName, USERDATA, type Value, write } from '../values/value';
import { noteListUse, noteMiss } from '../watchers';
import { newSlot, slotAt } from './stack';

const LONGEST_CHAIN = 2000;
const ITEMS_PER_BATCH = 50;

/** A new slot that holds `value`. */
export function slotOf(value: Value): Slot {
  const slot = newSlot();
  write(slot, value);
  return slot;
}

/** The key under which a slot's value is looked up: `t[1.0]` is `t[1]`. */
export function keyOf(slot: Slot): Value {
  return slot.type > FLOAT ? (slot.value as Value) : rareKeyOf(slot);
}

function rareKeyOf(slot: Slot): Value {
  if (slot.type !== FLOAT) return read(slot);
  const number = slot.value as number;
  return (Number.isInteger(number) && wholeToInteger(number)) || number;
}

function fail(L: LuaState, message: string): never {
  return ldebug.luaG_runerror(L, toBytes(message));
}

function rawSet(L: LuaState, table: Table, key: Slot, value: Slot): void {
  if (key.type === NIL) fail(L, 'table index is nil');
  if (key.type === FLOAT && Number.isNaN(key.value)) fail(L, 'table index is NaN');
  table.set(keyOf(key), read(value));
}

export function metatableOf(L: LuaState, slot: Slot): Table | null {
  if (slot.type === TABLE || slot.type === USERDATA) return (slot.value as Table).metatable;
  return (L.l_G.mt[slot.type & 0xf] as Table | undefined) ?? null;
}

/** The `__index` or `__newindex` of a value. Only a table may go without. */
function handlerOf(L: LuaState, target: Slot, event: string): Value {
  const handler = metatableOf(L, target)?.getField(event);
  if (handler === undefined && target.type !== TABLE) ldebug.luaG_typeerror(L, target, toBytes('index'));
  return handler;
}

function getInherited(L: LuaState, start: Slot, key: Slot, result: Slot): void {
  let target = start;
  for (let step = 0; step < LONGEST_CHAIN; step++) {
    const handler = handlerOf(L, target, '__index');
    if (handler === undefined) {
      if (start.type === STRING && key.type === STRING) noteMiss(L, undefined, keyOf(key));
      return write(result, undefined);
    }
    if (handler instanceof Table) {
      const value = handler.get(keyOf(key));
      if (value !== undefined) return write(result, value);
    } else if (typeName(handler) === 'function') {
      return ltm.luaT_callTM(L, slotOf(handler), target, key, result, 1);
    }
    target = slotOf(handler);
  }
  fail(L, "'__index' chain too long; possible loop");
}

/** Puts `target[key]` into the stack at `resultIndex`. */
export function getIndexed(L: LuaState, target: Slot, key: Slot, resultIndex: number): void {
  if (target.type === TABLE) {
    const table = target.value as Table;
    const value = key.type === STRING ? table.getField(key.value as string) : table.get(keyOf(key));
    if (table.watcher !== null && (key.type === STRING || value === undefined))
      table.watcher.read(L, table, keyOf(key), value);
    else if (value === undefined && table.metatable === null) noteMiss(L, table, keyOf(key));
    if (value !== undefined || table.metatable === null) return write(slotAt(L, resultIndex), value);
  }
  getInherited(L, target, key, slotAt(L, resultIndex));
}

function setInherited(L: LuaState, start: Slot, key: Slot, value: Slot): void {
  let target = start;
  for (let step = 0; step < LONGEST_CHAIN; step++) {
    const present = target.type === TABLE && (target.value as Table).get(keyOf(key)) !== undefined;
    const handler = present ? undefined : handlerOf(L, target, '__newindex');
    if (handler === undefined) return rawSet(L, target.value as Table, key, value);
    if (typeName(handler) === 'function') return ltm.luaT_callTM(L, slotOf(handler), target, key, value, 0);
    target = slotOf(handler);
  }
  fail(L, "'__newindex' chain too long; possible loop");
}

/** Does `target[key] = value`. */
export function setIndexed(L: LuaState, target: Slot, key: Slot, value: Slot): void {
  if (target.type === TABLE && (target.value as Table).metatable === null) {
    rawSet(L, target.value as Table, key, value);
  } else {
    setInherited(L, target, key, value);
  }
}

/** Replaces the key at `keyIndex` by the next one, with its value above it. Gives false at the end. */
export function nextEntry(L: LuaState, table: Table, keyIndex: number): boolean {
  const position = table.nextPosition(keyOf(slotAt(L, keyIndex)));
  if (position === -2) fail(L, "invalid key to 'next'");
  if (position < 0) return false;
  write(slotAt(L, keyIndex), table.keyAt(position));
  write(slotAt(L, keyIndex + 1), table.valueAt(position));
  return true;
}

/** The compiler writes a constructor's sizes as one-byte floats. */
function decodeSize(byte: number): number {
  return byte < 8 ? byte : ((byte & 7) + 8) << ((byte >> 3) - 1);
}

/** The table of a constructor, before its items are stored. */
export function construct(instruction: Instruction): Table {
  const layout = instruction.C === 0 ? undefined : ((instruction.layout ??= new Layout()) as Layout);
  return Table.sized(decodeSize(instruction.B), decodeSize(instruction.C), layout);
}

/** Stores the `count` list items that stand above a constructor's table, as its batch number `batch`. */
export function storeItems(L: LuaState, tableIndex: number, count: number, batch: number): void {
  const table = slotAt(L, tableIndex).value as Table;
  const before = (batch - 1) * ITEMS_PER_BATCH;
  table.growArray(before + count);
  for (let item = 1; item <= count; item++) table.set(before + item, read(slotAt(L, tableIndex + item)));
}

/** Stands in for fengari's `ltable.js`. */
export const tableModule = {
  Table,
  invalidateTMcache(): void {},
  luaH_new: (): Table => new Table(),
  luaH_get: (_L: LuaState, table: Table, key: Slot): Slot => slotOf(table.get(keyOf(key))),
  luaH_getint: (table: Table, index: number): Slot => slotOf(table.getIndex(index)),
  luaH_getstr: (table: Table, name: string): Slot => slotOf(table.getField(name)),
  luaH_getn(table: Table, L?: LuaState): number {
    if (L !== undefined) noteListUse(L, table);
    return table.length();
  },
  luaH_setint: (table: Table, index: number, value: Slot): void => table.set(index, read(value)),
  luaH_setfrom: rawSet,
  luaH_next: nextEntry,
};
