import type { Variant } from '../../catalog/schema/variant';
import type { Table } from '../forms';
import type { Segment } from '../walk';
import { variantsIn } from './narrow';

/** Tells the schemas that a value was meant for from the other branches of its unions. */
export function meantSchemas(
  rootVariants: readonly Variant[],
  root: unknown,
  readBy: ReadonlyMap<unknown, readonly Variant[]>,
): (schema: unknown, path: readonly Segment[]) => boolean {
  return (schema, path) => {
    let value = root;
    let variants = readBy.get(root) ?? rootVariants;
    for (const segment of path) {
      value = (value as Table)[segment];
      const views = variants.map((variant) =>
        typeof segment === 'number' ? variant.item(segment) : variant.field(segment),
      );
      variants = readBy.get(value) ?? variantsIn(views);
    }
    // Where no branch has the value's type, each has a say.
    const admitting = variants.filter((variant) => variant.admits(value));
    const meant = admitting.length > 0 ? admitting : variants;
    return meant.some(({ parts }) => parts.some((part) => part === schema));
  };
}
