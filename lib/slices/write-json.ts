import { entriesOf, WideTable } from './containers';
import { type JsonPieces, JsonText, PIECE_CHARS } from './json-text';
import { shouldPause, stepsFor, type Work } from './work';

/** Sees each value before it is written, and throws to refuse it. */
type Check = (value: unknown) => void;

/** Like `JSON.stringify`, for a value that goes to another server. A `bigint` is a number with all its digits. */
export function* writeJson(value: unknown): Work<JsonPieces> {
  const text = new JsonText();
  yield* addJson(text, value);
  return text.pieces;
}

/** The same, as a part of a longer text. */
export function* addJson(text: JsonText, value: unknown, check?: Check): Work<void> {
  yield* write(text, value, check) ?? [];
}

function write(text: JsonText, given: unknown, check?: Check): Work<void> | undefined {
  check?.(given);
  if (typeof given === 'bigint') return void text.add(String(given));
  const { toJSON } = (given ?? {}) as { toJSON?: unknown };
  const item: unknown =
    typeof toJSON === 'function' && !(given instanceof WideTable) ? toJSON.call(given) : given;
  if (typeof item === 'object' && item !== null)
    return Array.isArray(item) ? writeList(text, item, check) : writeTable(text, item, check);
  if (typeof item === 'string' && item.length > PIECE_CHARS) return text.addString(item);
  text.add((JSON.stringify(item) as string | undefined) ?? 'null');
  return undefined;
}

function* writeList(text: JsonText, list: readonly unknown[], check?: Check): Work<void> {
  text.add('[');
  for (let index = 0; index < list.length; index++) {
    if (index > 0) text.add(',');
    const rest = write(text, list[index], check);
    if (rest) yield* rest;
    if (shouldPause(stepsFor(list[index]))) yield;
  }
  text.add(']');
}

function* writeTable(text: JsonText, table: object, check?: Check): Work<void> {
  let opening = '{';
  for (const [key, item] of entriesOf(table)) {
    if (item === undefined) continue;
    text.add(opening);
    opening = ',';
    const restOfKey = write(text, String(key));
    if (restOfKey) yield* restOfKey;
    text.add(':');
    const rest = write(text, item, check);
    if (rest) yield* rest;
    if (shouldPause(stepsFor(key) + stepsFor(item))) yield;
  }
  text.add(opening === '{' ? '{}' : '}');
}
