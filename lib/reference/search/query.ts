// What a query says beyond its words. These rules are of English and of APIs in general; other text passes by.
import type { ApiFunction } from '../../catalog/model';
import { type Word, wordsOf } from './terms';

/** Verbs that APIs and their users exchange freely. Each line is one group, and a word may be in several. */
const READING_VERBS = groupsOf(`
  get retrieve fetch read show view see return describe info details
  list show browse enumerate
  search find lookup query
  check verify validate test`);
const CHANGING_VERBS = groupsOf(`
  create add new make insert register post
  update edit change modify set patch replace
  start begin launch run trigger execute
  enable activate
  disable deactivate
  send post submit
  copy clone duplicate`);
const ENDING_VERBS = groupsOf(`
  delete remove destroy erase drop clear
  stop cancel abort terminate`);

/** What APIs call the one whom a query calls "me". */
const CALLER = wordsOf('authenticated');
const FIRST_PERSON = /\b(?:[Mm]y|me|mine|I)\b/;
const QUESTION = /^\s*(?:who|what|which|where|when|how many|is|are|do|does|has)\b/i;
/** A first word that an article follows is a verb. */
const COMMAND = /^\s*\w+ (?:an?|the|my|this) /i;
/** APIs write "sign up" and "check out" as one word. */
const PHRASAL_VERB = /^\s*(\w+) (up|out)\b/i;

export interface Query {
  readonly words: readonly Word[];
  /** Terms that it means without saying them. */
  readonly implied: readonly string[];
  /** What it asks to be done, if its first words tell. */
  readonly effect?: ApiFunction['effect'];
}

export function readQuery(text: string): Query {
  const words = wordsOf(text.replace(PHRASAL_VERB, '$1$2 $1'));
  return {
    words,
    implied: FIRST_PERSON.test(text) ? CALLER.map(({ term }) => term) : [],
    effect: effectAskedFor(text, words[0]?.term ?? ''),
  };
}

function effectAskedFor(text: string, first: string): Query['effect'] {
  const startsWith = (groups: string[][]): boolean => groups.some((group) => group.includes(first));
  if (QUESTION.test(text) || startsWith(READING_VERBS)) return 'read';
  if (startsWith(ENDING_VERBS)) return 'destructive';
  return startsWith(CHANGING_VERBS) || COMMAND.test(text) ? 'write' : undefined;
}

/** The terms that can stand for this one. */
export function synonymsOf(term: string): string[] {
  const groups = [...READING_VERBS, ...CHANGING_VERBS, ...ENDING_VERBS].filter((group) =>
    group.includes(term),
  );
  return groups.flat().filter((other) => other !== term);
}

function groupsOf(lines: string): string[][] {
  return lines
    .trim()
    .split('\n')
    .map((line) => wordsOf(line).map(({ term }) => term));
}
