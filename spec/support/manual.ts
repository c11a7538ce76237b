import { mkdirSync, mkdtempSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from './processes';

/** Those whose luadoc is committed. The functions of `gitea` come from a running Gitea. */
export const SAMPLES = readdirSync(join(ROOT, 'samples'), { withFileTypes: true })
  .filter((entry) => entry.isDirectory() && entry.name !== 'gitea')
  .map((entry) => entry.name);

/** The fenced blocks of a Markdown text, in order. */
export function codeBlocks(markdown: string) {
  return [...markdown.matchAll(/^(`{3,})(\w+)\n(.*?)\n\1$/gms)].map((match) => ({
    language: match[2]!,
    code: `${match[3]}\n`,
    line: markdown.slice(0, match.index).split('\n').length,
  }));
}

export const blocksOf = (page: string) => codeBlocks(readFileSync(join(ROOT, page), 'utf8'));

/** The first block of a page that holds `marker`. */
export function example(page: string, marker: string) {
  const block = blocksOf(page).find(({ code }) => code.includes(marker));
  if (!block) throw new Error(`${page} has no example with ${marker}`);
  return block.code;
}

/** A new folder inside the package, where `yith` and the dev dependencies can be imported. */
export function scratchFolder() {
  mkdirSync(join(ROOT, '.scratch'), { recursive: true });
  return mkdtempSync(join(ROOT, '.scratch', 'run-'));
}
