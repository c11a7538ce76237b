import { type Catalog, type CatalogFunction, namespacesOf } from '../catalog/model';
import { shorten } from '../text/cut-text';
import { suggestName } from '../text/did-you-mean';
import { authorsFunctions, type Introduction } from './help';
import { signatureLine } from './signature';

export const PER_PAGE = { default: 50, max: 200 } as const;

export interface PageRequest {
  readonly page?: number;
  readonly perPage?: number;
  readonly namespace?: string;
}

export interface Page {
  readonly functions: readonly CatalogFunction[];
  readonly page: number;
  readonly pages: number;
  readonly total: number;
}

/** One page of the catalog, with the built-in functions last, or what is wrong with the namespace. */
export function listPage(
  about: Introduction,
  catalog: Catalog,
  request: PageRequest,
): Page | { readonly problem: string } {
  const { page = 1, perPage = PER_PAGE.default, namespace } = request;
  const all = [...new Set([...authorsFunctions(about, catalog), ...catalog.functions.values()])];
  const chosen = namespace ? all.filter((fn) => fn.namespace === namespace) : all;
  if (namespace && chosen.length === 0) return { problem: unknownNamespace(all, namespace) };
  return {
    functions: chosen.slice((page - 1) * perPage, page * perPage),
    page,
    pages: Math.ceil(chosen.length / perPage),
    total: chosen.length,
  };
}

function unknownNamespace(functions: readonly CatalogFunction[], namespace: string): string {
  const known = namespacesOf(functions);
  const choices =
    known.length > 0
      ? `The namespaces are ${known.slice(0, 40).join(', ')}${known.length > 40 ? ' and more' : ''}.`
      : 'Every function is a global: leave namespace out.';
  return `There is no namespace ${shorten(namespace, 100)}. ${suggestName(namespace, known) ?? choices}`;
}

/** A page that would pass `chars` gives names alone, so that no function is skipped between pages. */
export function pageText({ functions, page, pages, total }: Page, chars: number): string {
  if (page > pages) return `There is no page ${page}: the last is page ${pages}.`;
  const next = page < pages ? ` For more, ask for page ${page + 1}.` : '';
  const heading = `Page ${page} of ${pages}, ${total} functions in all.${next}`;
  const full = [heading, ...functions.map(signatureLine)].join('\n');
  if (full.length <= chars) return full;
  return [`${heading} A smaller per_page shows signatures.`, ...functions.map((fn) => fn.name)].join('\n');
}
