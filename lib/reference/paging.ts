import { hasPages } from '../catalog/function-source';
import type { ApiFunction, Catalog } from '../catalog/model';
import { offers } from './environment';

const PAGE_FIELD = /^(page_?(number|token)?|offset|cursor|after|starting_after)$/i;

/** Whether `all_pages` is of use here, and no name of the author's hides it. */
export function offersAllPages(catalog: Catalog): boolean {
  return offers(catalog, 'all_pages') && catalog.services.some(({ service }) => hasPages(service));
}

/** A line for the docs of a function that takes a page. Few models read `help` first. */
export function pagingAdvice(fn: ApiFunction, catalog: Catalog): string | undefined {
  const type = fn.parameters[0]?.type;
  if (fn.effect !== 'read' || !hasPages(fn.service) || type?.kind !== 'object') return undefined;
  const isPaged = type.shape.fields.some(({ name }) => PAGE_FIELD.test(name)) && offersAllPages(catalog);
  return isPaged ? `Pages: a call gives one, and all_pages(${fn.name}, args) the items of all.` : undefined;
}
