import { type Catalog, type CatalogFunction, namespacesOf } from '../../catalog/model';
import { rootTypes } from '../../catalog/shape-names';
import { fittedDocs, isSmall, roomIn } from '../fitted-docs';
import { shapeLines, signatureLine } from '../signature';
import { reachableShapes } from '../type-text';
import type { Hit } from './search-index';

const MOST_SHAPES = 12;
const MOST_NAMESPACES = 20;

/** In a large API, a reply is kept near this many characters, unless the best hit's arguments need more. */
const REPLY_CHARS = 3000;
const DOCS_CHARS = 8000;
const FIELDS_CHARS = 200;

/** Enough to write the call: every hit's signature and classes, and the docs of the best. */
export function searchText(hits: readonly Hit[], catalog: Catalog, chars: number): string {
  const [best, ...others] = hits.map((hit) => hit.fn);
  if (best === undefined) return nothingFound(catalog);
  if (!isSmall(catalog)) return shortText(best, others, catalog, chars);
  const documented = new Set(reachableShapes(rootTypes(best)));
  const opening = [
    ...[best, ...others].map((fn) => signatureLine(fn, catalog)),
    ...shapeLines(others, catalog, { most: MOST_SHAPES, except: documented }),
  ].join('\n');
  return `${opening}\n\n${fittedDocs(catalog, [best], [], roomIn(catalog, chars - opening.length - 2))}`;
}

function shortText(
  best: CatalogFunction,
  others: CatalogFunction[],
  catalog: Catalog,
  chars: number,
): string {
  const opening = [best, ...others].map((fn) => signatureLine(fn, catalog, FIELDS_CHARS)).join('\n');
  const most = Math.min(DOCS_CHARS, chars - opening.length - 2);
  const docs = fittedDocs(catalog, [best], [], {
    most,
    results: most,
    outlineAfter: REPLY_CHARS - opening.length,
  });
  let spare = Math.min(REPLY_CHARS, chars) - opening.length - docs.length - 2;
  const shapes = shapeLines(others, catalog, { most: MOST_SHAPES })
    .filter((line) => !`${docs}\n`.includes(`---@class ${line.slice(0, line.indexOf(' '))}\n`))
    .filter((line) => (spare -= line.length + 1) >= 0);
  return [opening, ...shapes, '', docs].join('\n');
}

function nothingFound(catalog: Catalog): string {
  const namespaces = namespacesOf(catalog.functions.values());
  const where =
    namespaces.length > 0 ? ` Namespaces: ${namespaces.slice(0, MOST_NAMESPACES).join(', ')}.` : '';
  return `No function matches. Try other words for the action or the thing, or use list to see all ${catalog.functions.size} functions.${where}`;
}
