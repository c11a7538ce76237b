import { entriesOf, WideTable } from './containers';
import { type JsonPieces, JsonText, PIECE_CHARS } from './json-text';
import { shouldPause, stepsFor, type Work } from './work';

/** Like `JSON.stringify`, for a value that goes to another server. */
export function* writeJson(value: unknown): Work<JsonPieces> {
  const text = new JsonText();
  yield* write(text, value) ?? [];
  return text.pieces;
}

function write(text: JsonText, given: unknown): Work<void> | undefined {
  const { toJSON } = (given ?? {}) as { toJSON?: unknown };
  const item: unknown =
    typeof toJSON === 'function' && !(given instanceof WideTable) ? toJSON.call(given) : given;
  if (typeof item === 'object' && item !== null)
    return Array.isArray(item) ? writeList(text, item) : writeTable(text, item);
  if (typeof item === 'string' && item.length > PIECE_CHARS) return text.addString(item);
  text.add((JSON.stringify(item) as string | undefined) ?? 'null');
  return undefined;
}

function* writeList(text: JsonText, list: readonly unknown[]): Work<void> {
  text.add('[');
  for (let index = 0; index < list.length; index++) {
    if (index > 0) text.add(',');
    const rest = write(text, list[index]);
    if (rest) yield* rest;
    if (shouldPause(stepsFor(list[index]))) yield;
  }
  text.add(']');
}

function* writeTable(text: JsonText, table: object): Work<void> {
  let opening = '{';
  for (const [key, item] of entriesOf(table)) {
    if (item === undefined) continue;
    text.add(opening);
    opening = ',';
    const restOfKey = write(text, String(key));
    if (restOfKey) yield* restOfKey;
    text.add(':');
    const rest = write(text, item);
    if (rest) yield* rest;
    if (shouldPause(stepsFor(key) + stepsFor(item))) yield;
  }
  text.add(opening === '{' ? '{}' : '}');
}
