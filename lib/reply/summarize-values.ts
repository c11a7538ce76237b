import { isMark, MARK, unescapeKey, type WireValue } from '../sandbox/wire-value';
import { entriesOf } from '../slices/containers';
import type { JsonPieces } from '../slices/json-text';
import { head, shorten } from '../text/cut-text';

/** The start of some values as JSON, separated by commas. Its cost does not grow with their size. */
export function summarize(values: readonly WireValue[], chars: number): string {
  let text = '';
  const writeAll = <Item>(items: Iterable<Item>, writeOne: (item: Item) => void): void => {
    let separator = '';
    for (const item of items) {
      if (text.length > chars) return;
      text += separator;
      separator = ',';
      writeOne(item);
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
      writeAll(entriesOf(value), ([key, item]) => {
        write(unescapeKey(key));
        text += ':';
        write(item as WireValue);
      });
      text += '}';
    }
  };
  writeAll(values, write);
  return shorten(text, chars);
}

/** The same for a result, which is already text. Of a long one, only the start is looked at. */
export function summarizeJson([first = '']: JsonPieces, chars: number): string {
  if (typeof first === 'string') return summarize([JSON.parse(first) as WireValue], chars);
  const start = first.toString().replace(/\{"\\u0000":"bytes","base64":"[^"]*("\}|$)/g, '<bytes>');
  return `${head(start, chars - 1)}…`;
}
