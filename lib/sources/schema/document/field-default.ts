import type { SchemaView } from './schema-document';

/** A field's default. Generators often write one that the field cannot hold, such as null, to mean none. */
export function defaultOf({ common, variants }: SchemaView): unknown {
  const value = common.keyword('default');
  return value !== undefined && variants.some((variant) => variant.admits(value)) ? value : undefined;
}
