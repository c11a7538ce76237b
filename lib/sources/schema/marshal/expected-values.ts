import type { ValueType } from '../../../catalog/model';
import { expected, listed, shown, suggestMember } from '../../../marshal/describe-values';
import { mustBut, singleItemHint } from '../../../marshal/problems';
import type { JsonType } from '../document/keywords';
import type { Variant } from '../document/variant';

/** Completes "must be ...". */
export function expectedOf(variants: readonly Variant[]): string {
  const choices = choicesOf(variants);
  const others = variants.flatMap((variant) => {
    const { types } = variant;
    if (types === undefined) return [expected({ kind: 'json' })];
    const isSaid = (type: JsonType): boolean =>
      type === 'null' ||
      (type === 'integer' && types.includes('number')) ||
      (variant.values !== undefined && type !== 'object' && type !== 'array');
    return types.filter((type) => !isSaid(type)).map((type) => nounOf(type, variant));
  });
  const nouns = new Set([...(choices.values.length > 0 ? [expected(choices)] : []), ...others]);
  if (nouns.size > 0) return [...nouns].join(' or ');
  return variants.length > 0 ? 'json.null' : 'left out';
}

/** The problem of a value that no variant admits. */
export function mismatch(
  at: string,
  variants: readonly Variant[],
  value: unknown,
  isOptional: boolean,
): string {
  const requirement = `be ${expectedOf(variants)}${value === null && isOptional ? ' or left out' : ''}`;
  const isList = variants.length > 0 && variants.every(({ types }) => types?.includes('array'));
  const hint = isList ? singleItemHint(value) : suggestMember(choicesOf(variants), value);
  return mustBut(at, requirement, shown(value), hint);
}

function choicesOf(variants: readonly Variant[]): ValueType & { kind: 'enum' } {
  const scalars = variants.flatMap(({ values = [] }) => values).filter((value) => typeof value !== 'object');
  return { kind: 'enum', values: [...new Set(scalars as (string | number | boolean)[])] };
}

function nounOf(type: JsonType, { fields }: Variant): string {
  if (type !== 'object') return nounOfType(type);
  return fields.size === 0
    ? 'a table with string keys'
    : `a table with the fields ${listed([...fields.keys()])}`;
}

export function nounOfType(type: unknown): string {
  if (type === 'array') return 'a list';
  if (type === 'object') return 'a table with named fields';
  if (type === 'null') return 'null';
  return type === 'integer' ? 'an integer' : `a ${String(type)}`;
}
