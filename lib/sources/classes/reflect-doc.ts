import { complain, type Site } from '../../catalog/definition-error';
import { optionKind, readOptions, TEXT, TEXT_OR_TEXTS } from '../../catalog/option-checker';
import { type AnyClass, latestUsage } from './class-lineage';

export interface Documentation {
  readonly description: string;
  readonly examples: readonly string[];
  readonly keywords: readonly string[];
  readonly deprecated?: string;
}

const DOC_OPTIONS = {
  example: TEXT_OR_TEXTS,
  keywords: TEXT_OR_TEXTS,
  deprecated: optionKind<boolean | string>('true or a sentence', (value) => {
    return typeof value === 'boolean' || typeof value === 'string';
  }),
};

export const UNDOCUMENTED: Documentation = { description: '', examples: [], keywords: [] };

/** The `@Doc` of a member, or with `undefined` of the class itself. */
export function reflectDoc(
  site: Site,
  lineage: readonly AnyClass[],
  member: string | symbol | undefined,
): Documentation | undefined {
  const usage = latestUsage(site, lineage, member, 'Doc');
  if (usage === undefined) return undefined;
  const { example = [], keywords = [], deprecated } = readOptions(site, '@Doc', usage.options, DOC_OPTIONS);
  if (!TEXT.accepts(usage.text))
    complain(site, "has a @Doc without text. Write @Doc('What it is or does.').");
  return {
    description: TEXT.accepts(usage.text) ? dedent(usage.text) : '',
    examples: asList(example).map((text) => text.trim()),
    keywords: asList(keywords),
    deprecated: deprecated === true ? '' : deprecated || undefined,
  };
}

function asList(texts: string | readonly string[]): readonly string[] {
  return typeof texts === 'string' ? [texts] : texts;
}

/** A template literal carries the indentation of the source into every line but the first. */
export function dedent(text: string): string {
  if (!text.includes('\n')) return text.trim();
  const [first, ...rest] = text.split(/\r?\n/);
  const margin = Math.min(...rest.map((line) => line.search(/\S/)).filter((column) => column >= 0));
  return [first, ...rest.map((line) => line.slice(margin))].join('\n').trim();
}

/** The description with its examples, for what has no other place for them. */
export function withExamples({ description, examples }: Documentation): string {
  if (examples.length === 0) return description;
  return [description, ...examples.map((example) => `Example: ${example}`)].join('\n').trim();
}
