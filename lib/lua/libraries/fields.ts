import type { FieldSource, Value } from '../index';

/**
 * A source of fixed fields, to be made once and used by every state: `Table.lazy(fields({ encode }))`.
 * The values are shared between states, so none of them may be a table.
 */
export function fields(values: Readonly<Record<string, Value>>): FieldSource {
  const byName = new Map(Object.entries(values));
  return { get: (name) => byName.get(name), names: () => byName.keys() };
}
