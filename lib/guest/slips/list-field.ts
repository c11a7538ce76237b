import { Table, toText } from '../../lua';

/** Only the first fields are searched. A page of results has few, and `#` on a large map must stay cheap. */
const FIELDS_SEARCHED = 16;
const LONGEST_NAME = 60;

/** The first field of a record that holds a list. */
export function listField(record: Table): string | undefined {
  let at = record.nextPosition(undefined);
  for (let searched = 0; at >= 0 && searched < FIELDS_SEARCHED; searched++) {
    const [key, value] = [record.keyAt(at), record.valueAt(at)];
    const isList = value instanceof Table && !value.isObject;
    if (isList && typeof key === 'string' && key.length <= LONGEST_NAME) return toText(key);
    at = record.nextPosition(key);
  }
  return undefined;
}
