import type { LuaString } from './strings';
import type { Value } from './value';

/** Supplies a table's string keys when they are first used. */
export interface FieldSource {
  /** The value of one field, or `undefined` if there is none. A table asks once for a field that exists. */
  get(name: LuaString): Value;
  /** Every name, for a script that walks the table. */
  names(): Iterable<LuaString>;
}

/** The fields that one table has yet to take from its source. */
export class LazyFields {
  /** Kept so that a field which the script sets to nil does not come back. */
  private taken: Set<LuaString> | undefined;

  constructor(readonly source: FieldSource) {}

  /** The value of a field the first time that it is asked for, and from then on nil. */
  take(name: LuaString): Value {
    if (this.taken?.has(name)) return undefined;
    const value = this.source.get(name);
    if (value !== undefined) (this.taken ??= new Set()).add(name);
    return value;
  }
}

/**
 * A source of fixed fields, to be made once and used by every state: `Table.lazy(fields({ encode }))`.
 * The values are shared between states, so none of them may be a table.
 */
export function fields(values: Readonly<Record<string, Value>>): FieldSource {
  const byName = new Map(Object.entries(values));
  return { get: (name) => byName.get(name), names: () => byName.keys() };
}
