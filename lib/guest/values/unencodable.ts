import { type Table, toText, toValidText, typeName, type Value } from '../../lua';

/** Why a value cannot leave Lua. `what` completes "got ...", and `fix` says what to do instead. */
export interface Unencodable {
  readonly what: string;
  readonly fix?: string;
}

export const CYCLE: Unencodable = {
  what: 'a table that contains itself (a cycle)',
  fix: 'remove the reference back',
};

export const BINARY: Unencodable = {
  what: 'a string that is not valid UTF-8',
  fix: 'cut text only between characters (see utf8.offset)',
};

export function refuseNumber(number: number): Unencodable {
  const what = Number.isNaN(number) ? 'NaN' : `${number < 0 ? '-' : ''}infinity`;
  return { what, fix: 'use a finite number, and check for a division by zero' };
}

export function refuseType(value: Value): Unencodable {
  const type = typeName(value);
  if (type === 'function') return { what: 'a function', fix: 'call it and use its result' };
  return { what: type === 'thread' ? 'a coroutine' : `a ${type}` };
}

/** Describes a table that is neither a list nor has only text for keys. */
export function refuseKeys(table: Table): Unencodable {
  const indices: (number | bigint)[] = [];
  let name: string | undefined;
  let other: Unencodable | undefined;
  table.forEach((_, key) => {
    if (typeof key === 'number' || typeof key === 'bigint') indices.push(key);
    else if (typeof key !== 'string')
      other ??= { what: `a table with a ${typeName(key)} as a key`, fix: 'use string keys' };
    else if (toValidText(key) === undefined)
      other ??= { ...BINARY, what: 'a table with a key that is not valid UTF-8' };
    else name ??= toText(key.slice(0, 40));
  });
  if (other) return other;
  if (name !== undefined) {
    return {
      what: `a mixed table, with both the number key ${indices[0]} and the name "${name}"`,
      fix: 'move the list into a field of its own, or use tostring(key)',
    };
  }
  const stray = indices.find((index) => index < 1 || !Number.isInteger(Number(index)));
  if (stray !== undefined) {
    return {
      what: `a table with the number key ${stray}`,
      fix: 'use tostring(key), or a list that starts at 1',
    };
  }
  let gap = 1;
  while (table.getIndex(gap) !== undefined) gap++;
  return {
    what: `a sparse table, with number keys but nothing at [${gap}]`,
    fix: 'use tostring(key) or a list, with json.null for a gap',
  };
}
