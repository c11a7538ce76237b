import type { CatalogFunction } from '../catalog/model';

/** The namespaces that these functions are in, each once, in order. */
export function namespacesOf(functions: Iterable<CatalogFunction>): string[] {
  return [...new Set([...functions].flatMap((fn) => fn.namespace ?? []))];
}
