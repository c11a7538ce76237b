import { propertyOf } from '../../../marshal/value-forms';
import type { Table } from '../../../slices/containers';
import type { SchemaView, Variant } from '../document/variant';

/** The variants of several views, any of which may apply. */
export function variantsIn(views: readonly (SchemaView | undefined)[]): readonly Variant[] {
  if (views.length === 1) return views[0]?.variants ?? [];
  return [...new Set(views.flatMap((view) => view?.variants ?? []))];
}

export function fieldNamesIn(variants: readonly Variant[]): string[] {
  const names = new Set<string>();
  for (const { fields } of variants) for (const name of fields.keys()) names.add(name);
  return [...names];
}

/** Those with the lowest cost. */
export function cheapest(
  variants: readonly Variant[],
  costOf: (variant: Variant) => number,
): readonly Variant[] {
  if (variants.length < 2) return variants;
  const costs = variants.map(costOf);
  const lowest = Math.min(...costs);
  return variants.filter((_, index) => costs[index] === lowest);
}

/** The variants that fit best by the fields with listed values, which is how unions are told apart. */
export function byTags(variants: readonly Variant[], table: Table): readonly Variant[] {
  return cheapest(variants, ({ fields }) => {
    const contradicted = [...fields].filter(([name, view]) => {
      const value = propertyOf(table, name);
      return (
        value !== undefined && view.variants.every((tag) => tag.values !== undefined && !tag.admits(value))
      );
    });
    return contradicted.length;
  });
}

/** The variants that lack the fewest of their required fields. */
export function byRequired(variants: readonly Variant[], table: Table): readonly Variant[] {
  return cheapest(
    variants,
    ({ required }) => required.filter((name) => propertyOf(table, name) === undefined).length,
  );
}
