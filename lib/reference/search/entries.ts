import type { CatalogFunction, Field, Shape, ValueType } from '../../catalog/model';
import { argumentTypes } from '../../catalog/shape-names';
import { summary } from '../signature';
import { reachableTypes } from '../type-text';
import { type Word, wordsOf } from './terms';

/** How many times a word counts, by where it stands. */
const WEIGHT = { name: 3, opening: 2, tags: 1, details: 0.5, parameters: 1, result: 0.3 } as const;

/** A part with more words than this shares that much weight among them, so that it cannot drown the others. */
const FULL_WORDS = { details: 30, parameters: 60, result: 20 } as const;

/** Classes can lead on without end, so only the nearest are read: until they have this many fields. */
const NEAREST_FIELDS = { parameters: 60, result: 30 } as const;
/** Of a class with more fields than this, a result or a nested argument gives only their names. */
const DESCRIBED_FIELDS = 15;
const MOST_CHARS = 20_000;
const MOST_MEMBERS = 500;

/** Addresses and tags, whose words are not the author's. */
const MARKUP = /https?:\/\/[^\s)]*|<\/?(?:p|a|code|em|strong|ul|ol|li|br)\b[^<>]{0,300}>/g;

/** What is indexed of one function. */
export interface Entry {
  readonly parts: readonly { readonly texts: readonly (readonly Word[])[]; readonly weight: number }[];
  /** The words of its name without the namespace, and of its first sentence. Together they are its title. */
  readonly name: readonly Word[];
  readonly summary: readonly Word[];
  /** The names of the arguments that it needs, which say what it acts on. They count as part of its title. */
  readonly needs: readonly Word[];
}

/** Reads the functions of one catalog, which repeat their words, sentences and classes many times. */
export class EntryReader {
  private readonly pieces = new Map<string, readonly Word[]>();
  private readonly texts = new Map<string, readonly Word[]>();

  read(fn: CatalogFunction): Entry {
    const description = fn.description.slice(0, MOST_CHARS).replace(MARKUP, ' ').trim();
    const [opening = '', ...details] = description.split(/\n[ \t\r]*\n/);
    const name = this.words(fn.name);
    const keywords = this.words(fn.keywords.join(' ')).filter(
      (keyword) => !name.some(({ term }) => term === keyword.term),
    );
    const parameters =
      fn.kind === 'guest' ? [fn.signature] : parameterTexts(fn.parameters, argumentTypes(fn));
    const result = fn.kind === 'api' && fn.returns ? nearestTexts([fn.returns], 'result') : [];
    return {
      name: this.words(fn.name.slice(fn.name.indexOf('.') + 1)),
      summary: this.words(summary(opening)),
      needs: neededNames(fn).flatMap((needed) => this.words(needed)),
      parts: [
        { texts: [name, keywords], weight: WEIGHT.name },
        this.part([opening], WEIGHT.opening),
        this.part(fn.tags ?? [], WEIGHT.tags),
        this.part(details, WEIGHT.details, FULL_WORDS.details),
        this.part(parameters, WEIGHT.parameters, FULL_WORDS.parameters),
        this.part(result, WEIGHT.result, FULL_WORDS.result),
      ],
    };
  }

  private part(given: readonly string[], weight: number, fullWords = Infinity): Entry['parts'][number] {
    let spare = MOST_CHARS;
    const texts = given
      .filter((text) => (spare -= text.length) + text.length > 0)
      .map((text) => this.words(text));
    const count = texts.reduce((sum, words) => sum + words.length, 0);
    return { texts, weight: weight * Math.min(1, fullWords / count) };
  }

  private words(text: string): readonly Word[] {
    let words = this.texts.get(text);
    if (words === undefined) {
      words = wordsOf(text.slice(0, MOST_CHARS).replace(MARKUP, ' '), this.pieces);
      this.texts.set(text, words);
    }
    return words;
  }
}

function neededNames(fn: CatalogFunction): string[] {
  if (fn.kind === 'guest') return [];
  const fields = fn.parameters.flatMap((field) =>
    field.type.kind === 'object' ? field.type.shape.fields : field,
  );
  return fields.filter(({ optional }) => !optional).map(({ name }) => name);
}

function parameterTexts(parameters: readonly Field[], types: readonly ValueType[]): string[] {
  // The name of a table parameter is never written in a call, so it says nothing.
  const positional = parameters.filter((parameter) => parameter.type.kind !== 'object');
  return [
    ...positional.flatMap(({ name, description }) => [name, description]),
    ...nearestTexts(types, 'parameters'),
  ];
}

function nearestTexts(roots: readonly ValueType[], part: keyof typeof NEAREST_FIELDS): string[] {
  const texts: string[] = [];
  let fields = 0;
  const enters = (shape: Shape): boolean => {
    if (fields >= NEAREST_FIELDS[part]) return false;
    const isDescribed = shape.fields.length <= DESCRIBED_FIELDS || (part === 'parameters' && fields === 0);
    for (const { name, description } of shape.fields) {
      texts.push(name);
      if (isDescribed && description !== '') texts.push(description);
    }
    fields += shape.fields.length;
    return part === 'parameters' || fields < NEAREST_FIELDS[part];
  };
  for (const type of reachableTypes(roots, enters)) {
    if (type.kind === 'enum' && part === 'parameters')
      texts.push(type.values.slice(0, MOST_MEMBERS).join(' '));
  }
  return texts;
}
