import { spendOnBytes } from '../hooks';
import { ltm, type LuaState, type Slot } from '../internals';
import { floatToString } from '../values/float-text';
import { fromBytes, fromText, type LuaString, reserveString, toBytes } from '../values/strings';
import { FLOAT, INTEGER, STRING, write } from '../values/value';
import { slotAt } from './stack';

/** A growing string is announced at each multiple of 64 KiB. */
const STEP_BITS = 16;
const MADE_AT_ONCE_BYTES = 4 * 1024 * 1024;
const NO_BYTES = new Uint8Array(0);
let latest: { string: LuaString; bytes: Uint8Array } = { string: '', bytes: NO_BYTES };

/** A string's bytes for the stack API. A loop over one long string, as in `utf8.codes`, copies it once. */
export function bytesOf(string: LuaString): Uint8Array {
  if (string.length < 64) return toBytes(string);
  if (latest.string !== string) latest = { string, bytes: toBytes(string) };
  return latest.bytes;
}

/** Lets go of the string that {@link bytesOf} saw last. */
export function forgetBytes(): void {
  latest = { string: '', bytes: NO_BYTES };
}

/** The string that a string or a number stands for, and for any other value `undefined`. */
export function stringOf(slot: Slot): LuaString | undefined {
  if (slot.type === STRING) return slot.value as LuaString;
  if (slot.type === INTEGER) return String(slot.value);
  return slot.type === FLOAT ? floatToString(slot.value as number) : undefined;
}

/** Replaces the top `count` values by their concatenation. */
export function concatenate(L: LuaState, count: number): void {
  for (let left = count; left > 1; left--) {
    const first = slotAt(L, L.top - 2);
    const second = slotAt(L, L.top - 1);
    const head = stringOf(first);
    const tail = stringOf(second);
    if (head === undefined || tail === undefined) {
      ltm.luaT_trybinTM(L, first, second, first, ltm.TMS.TM_CONCAT);
    } else {
      // V8 only links the two, so a loop that appends need not announce the whole string on every turn.
      const length = head.length + tail.length;
      if (length >> STEP_BITS !== Math.max(head.length, tail.length) >> STEP_BITS) reserveString(length);
      const joined = head + tail;
      // V8 makes a joined string only when it is first read, long after the memory limit has let it pass.
      if (joined.length >= MADE_AT_ONCE_BYTES) /^/.test(joined);
      write(first, joined);
    }
    L.top--;
  }
}

/** Orders two strings by their bytes. */
export function compareStrings(left: LuaString, right: LuaString): number {
  spendOnBytes(left.length);
  if (left < right) return -1;
  return left === right ? 0 : 1;
}

/** V8 compares the strings that it uses as property names by address, which suits a script's constants. */
export function intern(bytes: Uint8Array): LuaString {
  const string = fromBytes(bytes);
  if (string.length > 40) return string;
  const holder = Object.create(null) as Record<string, true>;
  holder[string] = true;
  return Object.keys(holder)[0] as LuaString;
}

const METAMETHODS =
  'index newindex gc mode len eq add sub mul mod pow div idiv band bor bxor shl shr unm bnot lt le concat call';

/** In the order of fengari's `TMS`. */
export const metamethodNames = METAMETHODS.split(' ').map((name) => intern(Buffer.from(`__${name}`)));

/** Stands in for fengari's `lstring.js`. */
export const stringModule = {
  luaS_bless: (_L: LuaState, bytes: Uint8Array): LuaString => fromBytes(bytes),
  luaS_new: (_L: LuaState, bytes: Uint8Array): LuaString => fromBytes(bytes),
  luaS_newliteral: (_L: LuaState, text: string): LuaString => fromText(text),
  luaS_hash: fromBytes,
  luaS_hashlongstr: (string: LuaString): LuaString => string,
  luaS_eqlngstr(left: LuaString, right: LuaString): boolean {
    spendOnBytes(left.length);
    return left === right;
  },
};
