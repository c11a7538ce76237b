import type * as Yaml from 'js-yaml';
import type { Table } from '../../../slices/containers';
import { Unusable } from './unusable';

/** The library's own limit is too low for a large description that merges common responses into each operation. */
const MOST_MERGED_KEYS = 5_000_000;

/** The value that a file of JSON or YAML holds, and whether any reference in it may lead to another file. */
export function parseText(bytes: Buffer): { value: unknown; mayReferOut: boolean } {
  // Windows PowerShell saves what it is given as UTF-16.
  const encoding = { fffe: 'utf-16le', feff: 'utf-16be' }[bytes.toString('hex', 0, 2)];
  const text = (encoding ? new TextDecoder(encoding).decode(bytes) : bytes.toString()).replace(/^\uFEFF/, '');
  const mayReferOut = /\$ref["']?\s*:\s*(?!["']#)\S/.test(text);
  if (/^\s*</.test(text)) throw new Unusable('it is a web page, and not JSON or YAML');
  try {
    return { value: JSON.parse(text), mayReferOut };
  } catch {
    return { value: parseYaml(text), mayReferOut };
  }
}

/** Dates stay text, as in JSON. So does a number that would not come back as written, such as the version 1.10. */
function parseYaml(text: string): unknown {
  const yaml = require('js-yaml') as typeof Yaml;
  const keptAsText = new Set<unknown>();
  const numberTags = [yaml.intCoreTag, yaml.floatCoreTag].map((tag) =>
    yaml.defineScalarTag(tag.tagName, {
      ...tag,
      resolve(source, isExplicit, tagName) {
        const number = tag.resolve(source, isExplicit, tagName);
        if (isExplicit || number === yaml.NOT_RESOLVED || String(number) === source) return number;
        keptAsText.add(source);
        return yaml.NOT_RESOLVED;
      },
    }),
  );
  // With `json`, a repeated key replaces the first.
  const load = (schema: Yaml.Schema): unknown =>
    yaml
      .loadAll(text, { schema, json: true, maxTotalMergeKeys: MOST_MERGED_KEYS })
      .find((document) => document !== null);
  try {
    const value = load(yaml.CORE_SCHEMA.withTags(yaml.mergeTag, numberTags));
    if (keptAsText.size > 0)
      restoreNumbers(value, keptAsText, () => load(yaml.CORE_SCHEMA.withTags(yaml.mergeTag)));
    return value;
  } catch (error) {
    // The library's own message quotes the file, which could be any in the folder.
    const { reason, mark } = error as Yaml.YAMLException;
    throw new Unusable(`it is not valid JSON or YAML (${reason}${mark ? `, at line ${mark.line + 1}` : ''})`);
  }
}

/**
 * A schema with no type has nothing to turn the texts of its `enum` or `const` back into numbers. Only a second,
 * plain reading tells which of them had no quotes, so that is made if there is such a schema.
 */
function restoreNumbers(root: unknown, keptAsText: ReadonlySet<unknown>, readPlainly: () => unknown): void {
  let plain: unknown;
  const seen = new Set<unknown>();
  const path: string[] = [];
  const restore = (holder: Table, key: string, ...steps: string[]): void => {
    if (!keptAsText.has(holder[key])) return;
    plain ??= readPlainly();
    const read = [...path, ...steps, key].reduce((node, step) => (node as Table | undefined)?.[step], plain);
    if (typeof read === 'number' && Math.abs(read) <= Number.MAX_SAFE_INTEGER) holder[key] = read;
  };
  const visit = (given: unknown): void => {
    if (typeof given !== 'object' || given === null || seen.has(given)) return;
    seen.add(given);
    const node = given as Table;
    if (node.type === undefined) {
      restore(node, 'const');
      if (Array.isArray(node.enum))
        for (const at of Object.keys(node.enum)) restore(Object(node.enum), at, 'enum');
    }
    for (const key in node) {
      path.push(key);
      visit(node[key]);
      path.pop();
    }
  };
  visit(root);
}
