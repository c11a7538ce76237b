import { unescape } from 'node:querystring';
import { isSchemaObject, type SchemaObject } from './keywords';

/** Gives relative identifiers something to be relative to. Nothing is ever fetched. */
const BASE = 'schema://document/';

/** Keywords that hold values, in which `$id` is just a key. */
const DATA_KEYWORDS = new Set(['const', 'enum', 'default', 'examples']);

/** Keywords whose keys are the author's names, which can be those of any keyword. */
const NAMING_KEYWORDS = new Set(['properties', 'patternProperties', '$defs', 'definitions']);

/** Follows the references within one schema. */
export class References {
  private readonly bases = new Map<object, string>();
  private readonly byAddress = new Map<string, SchemaObject>();
  private readonly names = new Map<unknown, string>();

  constructor(root: SchemaObject) {
    this.byAddress.set(BASE, root);
    this.index(root, BASE);
  }

  /** Absent when the reference leads out of the schema, or nowhere. */
  follow(reference: string, from: SchemaObject): unknown {
    const url = addressOf(reference, this.bases.get(from) ?? BASE);
    if (url === undefined) return undefined;
    const [address = '', fragment = ''] = url.split('#');
    if (!fragment.startsWith('/')) return this.byAddress.get(fragment === '' ? address : url);
    let target: unknown = this.byAddress.get(address);
    for (const key of pointerKeys(unescape(fragment))) {
      const holder = Object(target) as SchemaObject;
      target = Object.hasOwn(holder, key) ? holder[key] : undefined;
    }
    return target;
  }

  /** The key of a schema under `$defs` or `definitions`. */
  nameOf(schema: SchemaObject): string | undefined {
    return this.names.get(schema);
  }

  private index(node: unknown, outerBase: string): void {
    if (Array.isArray(node)) return node.forEach((item) => this.index(item, outerBase));
    if (!isSchemaObject(node) || this.bases.has(node)) return;
    const id = typeof node.$id === 'string' ? addressOf(node.$id, outerBase)?.replace(/#$/, '') : undefined;
    const base = id?.split('#')[0] ?? outerBase;
    this.bases.set(node, base);
    if (id !== undefined) this.byAddress.set(id, node);
    for (const anchor of [node.$anchor, node.$dynamicAnchor]) {
      if (typeof anchor === 'string') this.byAddress.set(`${base}#${anchor}`, node);
    }
    for (const [keyword, value] of Object.entries(node)) {
      if (NAMING_KEYWORDS.has(keyword) && isSchemaObject(value)) this.indexNamed(keyword, value, base);
      else if (!DATA_KEYWORDS.has(keyword)) this.index(value, base);
    }
  }

  private indexNamed(keyword: string, schemas: SchemaObject, base: string): void {
    for (const [name, schema] of Object.entries(schemas)) {
      if (keyword === '$defs' || keyword === 'definitions') this.names.set(schema, name);
      this.index(schema, base);
    }
  }
}

function addressOf(reference: string, base: string): string | undefined {
  return URL.canParse(reference, base) ? new URL(reference, base).href : undefined;
}

/** The keys of a JSON Pointer. */
export function pointerKeys(pointer: string): string[] {
  const keys = pointer.split('/').slice(1);
  return keys.map((key) => key.replaceAll('~1', '/').replaceAll('~0', '~'));
}
