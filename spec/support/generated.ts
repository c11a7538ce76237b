import { SchemaService } from 'yith';

/** A service of functions that do nothing, from names and descriptions. */
export function described(descriptions: Record<string, string>, namespace?: string) {
  return new SchemaService({
    namespace,
    functions: Object.entries(descriptions).map(([name, description]) => ({
      name,
      description,
      effect: 'read' as const,
      inputSchema: { type: 'object', properties: { id: { type: 'integer' } } },
      handler: () => name,
    })),
  });
}

export function numbered(count: number, namespace?: string) {
  const entries = Array.from({ length: count }, (_, n) => [`get_item_${n}`, `Get the item of kind ${n}.`]);
  return described(Object.fromEntries(entries), namespace);
}
