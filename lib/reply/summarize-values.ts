import { isMark, MARK, unescapeKey, type WireValue } from '../sandbox/wire-value';
import { head, shorten } from '../text/cut-text';

/** The start of some values as JSON, separated by commas. Its cost does not grow with their size. */
export function summarize(values: readonly WireValue[], chars: number): string {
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
