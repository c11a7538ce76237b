import { luaKey } from '../catalog/lua-names';
import type { ApiFunction } from '../catalog/model';
import { isMark, MARK, unescapeKey, type WireValue } from '../sandbox/wire-value';
import { head, shorten } from './cut-text';

/** The start of some values as JSON, separated by commas. Its cost does not grow with their size. */
export function brief(values: readonly WireValue[], chars: number): string {
  let text = '';
  const writeAll = <Item>(items: readonly Item[], writeOne: (item: Item) => void): void => {
    for (let index = 0; index < items.length && text.length <= chars; index++) {
      if (index > 0) text += ',';
      writeOne(items[index] as Item);
    }
  };
  const write = (value: WireValue): void => {
    if (typeof value === 'string') text += JSON.stringify(head(value, chars));
    else if (typeof value !== 'object' || value === null) text += String(value);
    else if (isMark(value))
      text += value[MARK] === 'nil' ? 'nil' : value[MARK] === 'bytes' ? '<bytes>' : '<?>';
    else if (Array.isArray(value)) {
      text += '[';
      writeAll(value, write);
      text += ']';
    } else {
      text += '{';
      writeAll(Object.keys(value), (key) => {
        write(unescapeKey(key));
        text += ':';
        write(value[key] ?? null);
      });
      text += '}';
    }
  };
  writeAll(values, write);
  return shorten(text, chars);
}

const MOST_LINES = 50;

/**
 * A call's arguments for a person to approve. The fields of a lone table get a line each, so that a long
 * one cannot push another out of sight, and characters that could disguise the text are spelt out.
 */
export function argumentLines(fn: ApiFunction, args: readonly WireValue[], chars: number): string[] {
  const [first] = args;
  const isLoneTable =
    args.length === 1 && typeof first === 'object' && !Array.isArray(first) && !isMark(first);
  const entries: [string, WireValue][] =
    isLoneTable && first !== null
      ? Object.entries(first)
      : args.map((value, index) => [fn.parameters[index]?.name ?? `argument_${index + 1}`, value]);
  const lines = entries.slice(0, MOST_LINES).map(([name, value]) => {
    const text = brief([value], chars);
    const note = text.length >= chars - 1 && text.endsWith('…') ? ' (the rest is not shown)' : '';
    return `${luaKey(shorten(unescapeKey(name), 100))} = ${text}${note}`.replace(
      /[\p{Cc}\p{Bidi_Control}\u2028\u2029]/gu,
      (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
    );
  });
  return entries.length > MOST_LINES
    ? [...lines, `(${entries.length - MOST_LINES} more are not shown)`]
    : lines;
}
