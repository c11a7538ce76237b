import type * as Yaml from 'js-yaml';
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
  const numberTags = [yaml.intCoreTag, yaml.floatCoreTag].map((tag) =>
    yaml.defineScalarTag(tag.tagName, {
      ...tag,
      resolve(source, isExplicit, tagName) {
        const number = tag.resolve(source, isExplicit, tagName);
        return isExplicit || String(number) === source ? number : yaml.NOT_RESOLVED;
      },
    }),
  );
  try {
    const schema = yaml.CORE_SCHEMA.withTags(yaml.mergeTag, numberTags);
    // With `json`, a repeated key replaces the first.
    const documents = yaml.loadAll(text, { schema, json: true, maxTotalMergeKeys: MOST_MERGED_KEYS });
    return documents.find((document) => document !== null);
  } catch (error) {
    // The library's own message quotes the file, which could be any in the folder.
    const { reason, mark } = error as Yaml.YAMLException;
    throw new Unusable(`it is not valid JSON or YAML (${reason}${mark ? `, at line ${mark.line + 1}` : ''})`);
  }
}
