import { addInnerSchemas, keysOfReference, tablesOf } from './definitions';
import type { SchemaObject } from './keywords';

/** Gives relative identifiers something to be relative to. Nothing is ever fetched. */
const BASE = 'schema://document/';

/** Follows the references within one schema. */
export class References {
  private readonly bases = new Map<object, string>();
  private readonly byAddress = new Map<string, SchemaObject>();
  private readonly base: string;

  constructor(root: SchemaObject) {
    this.byAddress.set(BASE, root);
    this.base = this.note(root, BASE);
    // A definition with no address in it has the root's base throughout, so a large table needs no walk.
    const waiting = tablesOf(root).flatMap((table) => [...table.addressed.keys()] as SchemaObject[]);
    addInnerSchemas({ ...root, $defs: undefined, definitions: undefined }, waiting);
    const outerBases = waiting.map(() => this.base);
    for (const [index, schema] of waiting.entries()) {
      if (this.bases.has(schema)) continue;
      const base = this.note(schema, outerBases[index] ?? BASE);
      addInnerSchemas(schema, waiting);
      while (outerBases.length < waiting.length) outerBases.push(base);
    }
  }

  /** Absent when the reference leads out of the schema, or nowhere. */
  follow(reference: string, from: SchemaObject): unknown {
    const base = this.bases.get(from) ?? this.base;
    const url = reference.startsWith('#/') ? base + reference : addressOf(reference, base);
    if (url === undefined) return undefined;
    const [address = '', fragment = ''] = url.split('#');
    if (!fragment.startsWith('/')) return this.byAddress.get(fragment === '' ? address : url);
    return valueAt(this.byAddress.get(address), keysOfReference(`#${fragment}`));
  }

  /** Records a schema's addresses, and gives its base. */
  private note(schema: SchemaObject, outerBase: string): string {
    const id =
      typeof schema.$id === 'string' ? addressOf(schema.$id, outerBase)?.replace(/#$/, '') : undefined;
    const base = id?.split('#')[0] ?? outerBase;
    this.bases.set(schema, base);
    if (id !== undefined) this.byAddress.set(id, schema);
    for (const anchor of [schema.$anchor, schema.$dynamicAnchor]) {
      if (typeof anchor === 'string') this.byAddress.set(`${base}#${anchor}`, schema);
    }
    return base;
  }
}

function addressOf(reference: string, base: string): string | undefined {
  return URL.canParse(reference, base) ? new URL(reference, base).href : undefined;
}

export function valueAt(start: unknown, keys: readonly string[]): unknown {
  return keys.reduce((holder, key) => {
    const table = Object(holder) as SchemaObject;
    return Object.hasOwn(table, key) ? table[key] : undefined;
  }, start);
}
