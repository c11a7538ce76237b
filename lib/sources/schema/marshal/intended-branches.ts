import type { Segment } from '../../../marshal/walk';
import type { Table } from '../../../slices/containers';
import type { Variant } from '../document/variant';
import { variantsIn } from './choose-branches';

/** Tells the schemas that a value was meant for from the other branches of its unions. */
export function intendedBranches(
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
    const intended = admitting.length > 0 ? admitting : variants;
    return intended.some(({ parts }) => parts.some((part) => part === schema));
  };
}
