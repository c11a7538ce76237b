import type { Catalog, Field, ValueType } from '../../catalog/model';
import { alternativesOf, JSON_TYPE } from '../../catalog/value-types';
import { ANY_ITEM, type ResultPath } from '../../sandbox/suspects';

/** Where a function declares nothing, that is any JSON. */
export function typesAt({ source, steps }: ResultPath, catalog: Catalog): readonly ValueType[] {
  const fn = catalog.functions.get(source);
  const found = steps.reduce<readonly ValueType[]>(
    typesWithin,
    alternativesOf((fn?.kind === 'api' && fn.returns) || JSON_TYPE),
  );
  return found.length === 0 ? [JSON_TYPE] : found;
}

export function typesWithin(
  types: readonly ValueType[],
  step: ResultPath['steps'][number],
): readonly ValueType[] {
  const within = types.flatMap((type): ValueType | readonly ValueType[] => {
    if (type.kind === 'json') return type;
    if (type.kind === 'list') return step === ANY_ITEM ? type.item : [];
    if (step === ANY_ITEM) return [];
    if (type.kind === 'map') return type.value;
    if (type.kind !== 'object') return [];
    if (typeof step !== 'string') return JSON_TYPE;
    return fieldsOf(type).find(({ name }) => name === step)?.type ?? type.shape.rest ?? [];
  });
  return [...new Set(within.flatMap(alternativesOf))];
}

export const fieldsOf = (type: ValueType): readonly Field[] =>
  type.kind === 'object' ? type.shape.fields.filter(({ only }) => only !== 'in') : [];
