import { type Catalog, namespacesOf } from '../../catalog/model';
import { luadoc } from '../luadoc';
import { namedShapes, shapeLine, signatureLine } from '../signature';
import { reachableShapes, rootTypes } from '../type-text';
import type { Hit } from './search-index';

const MOST_SHAPES = 12;
const MOST_NAMESPACES = 20;

/** Enough to write the call: every hit's signature and classes, and the full docs of the best. */
export function searchText(hits: readonly Hit[], catalog: Catalog): string {
  const [best, ...others] = hits.map((hit) => hit.fn);
  if (best === undefined) return nothingFound(catalog);
  const documented = new Set(reachableShapes(rootTypes(best)));
  const shapes = namedShapes(others).filter((shape) => !documented.has(shape));
  return [
    ...[best, ...others].map(signatureLine),
    ...shapes.slice(0, MOST_SHAPES).map(shapeLine),
    '',
    luadoc([best]),
  ].join('\n');
}

function nothingFound(catalog: Catalog): string {
  const namespaces = namespacesOf(catalog.functions.values());
  const where =
    namespaces.length > 0 ? ` Namespaces: ${namespaces.slice(0, MOST_NAMESPACES).join(', ')}.` : '';
  return `No function matches. Try other words for the action or the thing, or use list to see all ${catalog.functions.size} functions.${where}`;
}
