import { sizeOf, Table, WideTable } from '../slices/containers';
import { atOnce, shouldPause, Work } from '../slices/work';
import { writeJson } from '../slices/write-json';
import { head, shorten } from '../text/cut-text';
import { luaKey } from '../text/lua-names';

/** Something that {@link fitJson} left out. */
export interface Omission {
  readonly path: string;
  readonly missing: number;
  readonly total: number;
  readonly unit: 'items' | 'keys' | 'characters';
}

/** Up to this many keys a table is a record, whose small fields matter as much as its large ones. */
const RECORD_KEYS = 50;
/** Room for any number, so a part that is given this much always fits. */
const SMALLEST_PART = 32;
/** Measuring a part can mean listing thousands of keys. */
const MEASURING_STEPS = 16;

/** Valid JSON of at most `chars` characters that keeps as much of a JSON value as it can. */
export function* fitJson(value: unknown, chars: number): Work<{ json: string; omissions: Omission[] }> {
  const omissions: Omission[] = [];
  return { json: yield* fit(value, Math.max(chars, SMALLEST_PART), '', omissions), omissions };
}

/** The JSON of a value that fits in a reply. */
export function jsonOf(value: unknown): string {
  try {
    return JSON.stringify(value ?? null);
  } catch {
    // Only the slower writer can say a bigint.
    return atOnce(writeJson(value)).join('');
  }
}

/** The length of a value's JSON, or some number past `cap` as soon as it is known to be longer. */
export function jsonLength(value: unknown, cap: number): number {
  if (typeof value === 'string' && value.length > cap) return value.length;
  if (typeof value === 'string') return JSON.stringify(value).length;
  if (typeof value !== 'object' || value === null) return String(value ?? null).length;
  let length = 1;
  if (Array.isArray(value)) {
    for (const item of value) {
      length += jsonLength(item, cap - length) + 1;
      if (length > cap) break;
    }
  } else {
    for (const [key, item] of entriesIn(value)) {
      length += jsonLength(key, cap) + jsonLength(item, cap - length) + 2;
      if (length > cap) break;
    }
  }
  return Math.max(length, 2);
}

/** A large object is measured many times, and listing its keys is slow, so the list is kept. */
const knownKeys = new WeakMap<object, string[]>();

function* entriesIn(table: object): Generator<readonly [string, unknown]> {
  for (const part of table instanceof WideTable ? table.parts : [table as Table]) {
    const keys = knownKeys.get(part) ?? Object.keys(part);
    if (keys.length > RECORD_KEYS) knownKeys.set(part, keys);
    for (const key of keys) yield [key, part[key]];
  }
}

function* fit(value: unknown, chars: number, path: string, omissions: Omission[]): Work<string> {
  if (shouldPause(MEASURING_STEPS)) yield;
  if (jsonLength(value, chars) <= chars) return jsonOf(value);
  if (typeof value === 'string') return fitString(value, chars, path, omissions);
  if (Array.isArray(value)) return yield* fitList(value, chars, path, omissions);
  return yield* fitObject(value as Record<string, unknown>, chars, path, omissions);
}

function fitString(text: string, chars: number, path: string, omissions: Omission[]): string {
  let kept = head(text, chars - 2);
  // An escape takes up to six characters, so dropping a sixth of the excess never drops too much.
  for (let excess; (excess = JSON.stringify(kept).length - chars) > 0;) {
    kept = head(kept, kept.length - Math.ceil(excess / 6));
  }
  omissions.push({ path, missing: text.length - kept.length, total: text.length, unit: 'characters' });
  return JSON.stringify(kept);
}

/** Whole items from the start; part of one only when not even the first fits. */
function* fitList(
  items: readonly unknown[],
  chars: number,
  path: string,
  omissions: Omission[],
): Work<string> {
  const parts: string[] = [];
  let room = chars - 1;
  for (const item of items) {
    const length = jsonLength(item, room) + 1;
    if (length > room) break;
    parts.push(jsonOf(item));
    room -= length;
  }
  const partial = parts.length === 0 && room > SMALLEST_PART;
  const missing = items.length - (partial ? 1 : parts.length);
  if (missing > 0) omissions.push({ path, missing, total: items.length, unit: 'items' });
  if (partial) parts.push(yield* fit(items[0], room - 1, `${path}[1]`, omissions));
  return `[${parts.join(',')}]`;
}

/** A record shares the room out, smallest field first. A map keeps whole entries from the start. */
function* fitObject(
  object: Record<string, unknown>,
  chars: number,
  path: string,
  omissions: Omission[],
): Work<string> {
  const total = sizeOf(object);
  const isRecord = total <= RECORD_KEYS;
  const parts = new Map<string, string>();
  let room = chars - 1;
  for (const [key, item] of isRecord ? smallestFirst(Object.entries(object), chars) : entriesIn(object)) {
    const label = jsonLength(key, room) + 2;
    const fairShare = Math.floor(room / (isRecord ? total - parts.size : 1));
    const share = Math.min(room - label, Math.max(fairShare - label, SMALLEST_PART));
    const whole = jsonLength(item, share) <= share;
    if (!whole && (share < SMALLEST_PART || (!isRecord && parts.size > 0))) break;
    const json = yield* fit(item, share, childPath(path, key), omissions);
    parts.set(key, `${JSON.stringify(key)}:${json}`);
    room -= label + json.length;
  }
  if (parts.size < total) omissions.push({ path, missing: total - parts.size, total, unit: 'keys' });
  return `{${(isRecord ? Object.keys(object).flatMap((key) => parts.get(key) ?? []) : [...parts.values()]).join(',')}}`;
}

/** Fields are measured only as far as a fair share of the room. Those that pass it will be cut, in any order. */
function smallestFirst(fields: [string, unknown][], room: number): [string, unknown][] {
  const share = room / fields.length;
  const measured = fields.map((field) => ({ field, length: jsonLength(field[1], share) }));
  const small = measured.filter(({ length }) => length <= share).sort((a, b) => a.length - b.length);
  if (small.length === 0) return fields;
  const large = measured.filter(({ length }) => length > share).map(({ field }) => field);
  const used = small.reduce((sum, { length }) => sum + length, 0);
  return [...small.map(({ field }) => field), ...smallestFirst(large, room - used)];
}

function childPath(path: string, key: string): string {
  const step = luaKey(shorten(key, 30));
  return path === '' || step.startsWith('[') ? path + step : `${path}.${step}`;
}
