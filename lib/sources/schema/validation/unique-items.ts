import type { FuncKeywordDefinition } from 'ajv';
import type { Table } from '../../../slices/containers';

/** Ajv's own `uniqueItems` compares every pair of objects. */
export const UNIQUE_ITEMS: FuncKeywordDefinition = {
  keyword: 'uniqueItems',
  type: 'array',
  schemaType: 'boolean',
  errors: false,
  validate(isWanted: boolean, items: readonly unknown[]) {
    if (!isWanted || items.length < 2) return true;
    const [scalars, containers] = [new Set(), new Set()];
    return items.every((item) =>
      typeof item === 'object'
        ? containers.size < containers.add(canonical(item)).size
        : scalars.size < scalars.add(item).size,
    );
  },
};

/** The same text for equal values, whatever the order of their keys. */
function canonical(value: unknown): string {
  if (typeof value !== 'object' || value === null) return JSON.stringify(value);
  if (Array.isArray(value)) return `[${value.map(canonical).join()}]`;
  const keys = Object.keys(value).sort();
  return `{${keys.map((key) => `${JSON.stringify(key)}:${canonical((value as Table)[key])}`).join()}}`;
}
