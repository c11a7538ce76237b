import { elasticlunr } from './elasticlunr';
import type { Entry } from './entries';
import type { Word } from './terms';

export const NUMBER = /^\d+$/;
const SHORTEST_START = 3;
/** A longer term is data, which nobody abbreviates. */
const LONGEST_WORD = 40;

/** The entries that have a term, and how much of it each has. */
interface Postings {
  readonly refs: number[];
  readonly weights: number[];
  /** For those that have it in their title: its place in `refs`, and its share of the name and the summary. */
  readonly titles: { readonly at: number; readonly name: number; readonly summary: number }[];
}

/** Where each term occurs. An entry's `ref` is its place in the order of adding. */
export class InvertedIndex {
  readonly postings = new Map<string, Postings>();
  /** Entries by the words of their summaries as written, and by each pair of neighbours there. */
  readonly byWording = new Map<string, number[]>();
  /** Entries by their lower-case name, both with and without the namespace. */
  readonly byName = new Map<string, number[]>();
  readonly lengths: number[] = [];
  private readonly vocabulary = new elasticlunr.InvertedIndex();

  /** The terms that begin with a word, the word itself among them. */
  startingWith(word: string): string[] {
    return word.length < SHORTEST_START ? [] : this.vocabulary.expandToken(word);
  }

  /** The terms that a word begins with. */
  startsOf(word: string): string[] {
    const starts = Array.from(word.slice(0, LONGEST_WORD), (_, index) => word.slice(0, index + 1));
    return starts.filter((start) => start.length >= SHORTEST_START && this.postings.has(start));
  }

  add(fullName: string, entry: Entry): void {
    const ref = this.lengths.length;
    let length = 0;
    for (const { texts, weight } of entry.parts) {
      for (const words of texts) {
        for (const { term } of words) this.count(term, ref, weight);
        length += weight * words.length;
      }
    }
    this.lengths.push(length);
    const name = new Set(entry.name.map(({ term }) => term).filter((term) => !NUMBER.test(term)));
    const summary = new Set(entry.summary.map(({ term }) => term));
    const share = (terms: Set<string>, term: string): number => (terms.has(term) ? 1 / terms.size : 0);
    for (const term of new Set([...name, ...summary, ...entry.needs.map(({ term }) => term)])) {
      const { refs, titles } = this.count(term, ref, 0);
      titles.push({ at: refs.length - 1, name: share(name, term), summary: share(summary, term) });
    }
    for (const wording of wordingsOf(entry.summary)) append(this.byWording, wording, ref);
    const lower = fullName.toLowerCase();
    for (const key of new Set([lower, lower.slice(lower.indexOf('.') + 1)])) append(this.byName, key, ref);
  }

  private count(term: string, ref: number, weight: number): Postings {
    let postings = this.postings.get(term);
    if (postings === undefined) {
      this.postings.set(term, (postings = { refs: [], weights: [], titles: [] }));
      if (term.length <= LONGEST_WORD) this.vocabulary.addToken(term, { ref, tf: 1 });
    }
    const { refs, weights } = postings;
    if (refs[refs.length - 1] === ref) weights[refs.length - 1] = (weights[refs.length - 1] ?? 0) + weight;
    else weights[refs.push(ref) - 1] = weight;
    return postings;
  }
}

/** Stems lose what tells "list comments" from "get a comment": the forms of the words, and their order. */
export function wordingsOf(words: readonly Word[]): Set<string> {
  const pairs = words.slice(1).map(({ term }, index) => `${words[index]?.term} ${term}`);
  return new Set([...words.map(({ written }) => written), ...pairs]);
}

function append<Item>(lists: Map<string, Item[]>, key: string, item: Item): void {
  if (lists.get(key)?.push(item) === undefined) lists.set(key, [item]);
}
