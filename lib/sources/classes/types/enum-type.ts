import type { ValueType } from '../../../catalog/model';
import { orNull } from '../../../catalog/value-types';
import { UnreadableType } from './unreadable-type';

type Literal = string | number | boolean;

/** From a list of values, a constant object or a TypeScript enum. */
export function enumType(members: unknown, knownLabels?: ReadonlyMap<Literal, string>): ValueType {
  const entries = Array.isArray(members) ? [] : namedMembers(members ?? {});
  const all = Array.isArray(members) ? (members as unknown[]) : entries.map(([, value]) => value);
  const values = [...new Set(all)].filter((value) => value !== null && value !== undefined);
  if (values.length === 0) throw new UnreadableType('has an enum without values. Give at least one.');
  if (!values.every(isLiteral)) {
    throw new UnreadableType('has an enum value that is not a string, number or boolean. Use only those.');
  }
  const labelled = entries.filter(([name, value]) => !letters(String(value)).includes(letters(name)));
  const labels =
    labelled.length > 0 ? new Map(labelled.map(([name, value]) => [value as Literal, name])) : knownLabels;
  const type: ValueType = labels === undefined ? { kind: 'enum', values } : { kind: 'enum', values, labels };
  return all.includes(null) ? orNull(type) : type;
}

function isLiteral(value: unknown): value is Literal {
  return typeof value === 'string' || typeof value === 'boolean' || Number.isFinite(value);
}

function letters(text: string): string {
  return text.toLowerCase().replace(/[\s_-]/g, '');
}

/** A numeric enum also maps each number back to its name. */
function namedMembers(members: object): [string, unknown][] {
  return Object.entries(members).filter(([key, value]) => {
    const forward: unknown = typeof value === 'string' ? Reflect.get(members, value) : undefined;
    return typeof forward !== 'number' || String(forward) !== key;
  });
}
