import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Catalog, CatalogFunction, Field, ValueType } from '../../catalog/model';
import { nearest } from '../../text/nearest';
import { reachableTypes } from '../type-text';
import { elasticlunr } from './elasticlunr';
import { terms } from './terms';

export interface Hit {
  readonly fn: CatalogFunction;
  readonly score: number;
}

/** How many times a word counts, by where it stands. */
const WEIGHT = { name: 3, description: 2, parameters: 1, result: 0.3 } as const;

/** BM25: how slowly repeats of a word saturate, and how much a long entry is marked down. */
const SATURATION = 1.2;
const LENGTH_NORM = 0.5;

/** A number in a query is usually an argument, and says little about which function is wanted. */
const NUMBER_WEIGHT = 0.3;
const NUMBER = /^\d+$/;

/** How much an entry gains when the query has every word of its name. */
const WHOLE_NAME_BONUS = 0.4;

/** A query word that no entry has is replaced by longer or similar words, which count this much. */
const GUESS_WEIGHT = 0.5;
const GUESSING_QUERY_TERMS = 4;

const QUERY_CHARS = 2000;
const SLICE_MS = 2;

export class SearchIndex {
  private readonly postings = new elasticlunr.InvertedIndex();
  /** For each word, the share of an entry's name that it makes up. */
  private readonly nameShares = new elasticlunr.InvertedIndex();
  private readonly vocabulary = new Set<string>();
  private readonly lengths: number[] = [];
  /** Entries by their lower-case name, both with and without the namespace. */
  private readonly byName = new Map<string, number[]>();
  private totalLength = 0;

  private constructor(private readonly functions: readonly CatalogFunction[]) {}

  /** Works in short slices, so that the server keeps answering while a large catalog is indexed. */
  static async build(catalog: Catalog): Promise<SearchIndex> {
    const index = new SearchIndex([...catalog.functions.values()]);
    const stems = new Map<string, string>();
    const stem = (word: string): string => {
      const known = stems.get(word) ?? elasticlunr.stemmer(word);
      stems.set(word, known);
      return known;
    };
    let sliceStart = performance.now();
    for (const [ref, fn] of index.functions.entries()) {
      index.add(ref, fn, stem);
      if (performance.now() - sliceStart > SLICE_MS) {
        await nextTurn();
        sliceStart = performance.now();
      }
    }
    return index;
  }

  /** The best matches among the functions of `visible`. An exact name comes first. */
  search(query: string, count: number, visible: Catalog): Hit[] {
    const text = query.slice(0, QUERY_CHARS);
    const scores = new Float64Array(this.functions.length);
    const words = new Set(terms(text));
    for (const word of words) {
      if (this.vocabulary.has(word)) this.score(word, NUMBER.test(word) ? NUMBER_WEIGHT : 1, scores);
      else if (words.size <= GUESSING_QUERY_TERMS) {
        for (const guess of this.guesses(word)) this.score(guess, GUESS_WEIGHT, scores);
      }
    }
    this.raiseCoveredNames(words, scores);
    this.raiseExactNames(text.replace(/\(.*/s, '').trim(), scores);

    const best: Hit[] = [];
    this.functions.forEach((fn, ref) => {
      const score = scores[ref] ?? 0;
      if (score <= (best[count - 1]?.score ?? 0) || !visible.functions.has(fn.name)) return;
      best.splice(best.findLastIndex((hit) => hit.score >= score) + 1, 0, { fn, score });
      best.length = Math.min(best.length, count);
    });
    return best;
  }

  private add(ref: number, fn: CatalogFunction, stem: (word: string) => string): void {
    const frequencies = new Map<string, number>();
    let length = 0;
    for (const [text, weight] of weightedTexts(fn)) {
      for (const term of text === '' ? [] : terms(text, stem)) {
        frequencies.set(term, (frequencies.get(term) ?? 0) + weight);
        length += weight;
      }
    }
    for (const [term, tf] of frequencies) {
      this.postings.addToken(term, { ref, tf });
      this.vocabulary.add(term);
    }
    const nameWords = new Set(terms(fn.name, stem).filter((word) => !NUMBER.test(word)));
    for (const word of nameWords) this.nameShares.addToken(word, { ref, tf: 1 / nameWords.size });
    this.lengths.push(length);
    this.totalLength += length;
    const name = fn.name.toLowerCase();
    for (const key of new Set([name, name.slice(name.indexOf('.') + 1)])) {
      const refs = this.byName.get(key) ?? [];
      refs.push(ref);
      this.byName.set(key, refs);
    }
  }

  private score(term: string, weight: number, scores: Float64Array): void {
    const entries = this.functions.length;
    const frequency = this.postings.getDocFreq(term);
    const rarity = Math.log(1 + (entries - frequency + 0.5) / (frequency + 0.5));
    const docs = this.postings.getDocs(term);
    for (const key in docs) {
      const ref = Number(key);
      const tf = docs[ref]?.tf ?? 0;
      const relativeLength = ((this.lengths[ref] ?? 0) * entries) / this.totalLength;
      const norm = SATURATION * (1 - LENGTH_NORM + LENGTH_NORM * relativeLength);
      scores[ref] = (scores[ref] ?? 0) + (weight * rarity * tf * (SATURATION + 1)) / (tf + norm);
    }
  }

  private guesses(word: string): string[] {
    if (word.length < 3 || word.length > 40) return [];
    const longer = this.postings.expandToken(word).slice(0, 10);
    return longer.length > 0 || word.length < 5 ? longer : nearest(word, this.vocabulary);
  }

  private raiseCoveredNames(words: ReadonlySet<string>, scores: Float64Array): void {
    const covered = new Map<number, number>();
    for (const word of words) {
      for (const [ref, { tf }] of Object.entries(this.nameShares.getDocs(word))) {
        covered.set(Number(ref), (covered.get(Number(ref)) ?? 0) + tf);
      }
    }
    for (const [ref, share] of covered) scores[ref] = (scores[ref] ?? 0) * (1 + WHOLE_NAME_BONUS * share);
  }

  private raiseExactNames(name: string, scores: Float64Array): void {
    const refs = this.byName.get(name.toLowerCase());
    if (refs === undefined) return;
    const step = 1 + scores.reduce((most, score) => Math.max(most, score), 0);
    for (const ref of refs) {
      scores[ref] = (scores[ref] ?? 0) + (this.functions[ref]?.name === name ? 2 : 1) * step;
    }
  }
}

function weightedTexts(fn: CatalogFunction): [text: string, weight: number][] {
  const own: [string, number][] = [
    [[fn.name, ...fn.keywords].join(' '), WEIGHT.name],
    [fn.description, WEIGHT.description],
  ];
  if (fn.kind === 'guest') return [...own, [fn.signature, WEIGHT.parameters]];
  const results = nearestTypes(fn.returns ? [fn.returns] : []).flatMap((type) =>
    type.kind === 'object' ? type.shape.fields : [],
  );
  return [...own, [parameterText(fn.parameters), WEIGHT.parameters], [fieldsText(results), WEIGHT.result]];
}

function parameterText(parameters: readonly Field[]): string {
  const nested = nearestTypes(parameters.map((parameter) => parameter.type)).map((type) => {
    if (type.kind === 'object') return fieldsText(type.shape.fields);
    return type.kind === 'enum' ? type.values.join(' ') : '';
  });
  // The name of a table parameter is never written in a call, so it says nothing.
  const positional = parameters.filter((parameter) => parameter.type.kind !== 'object');
  return [fieldsText(positional), ...nested].join(' ');
}

function nearestTypes(roots: readonly ValueType[]): ValueType[] {
  let fields = 0;
  const found: ValueType[] = [];
  for (const type of reachableTypes(roots)) {
    found.push(type);
    if (type.kind === 'object' && (fields += type.shape.fields.length) > 50) break;
  }
  return found;
}

function fieldsText(fields: readonly Field[]): string {
  return fields.map((field) => `${field.name} ${field.description}`).join(' ');
}
