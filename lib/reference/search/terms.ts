import { elasticlunr } from './elasticlunr';

/** Scripts that are written without spaces between words. */
const UNSPACED =
  '\\p{scx=Han}\\p{scx=Hiragana}\\p{scx=Katakana}\\p{sc=Hangul}\\p{sc=Thai}\\p{sc=Lao}\\p{sc=Khmer}\\p{sc=Myanmar}';
const WORD = new RegExp(`((?:(?!\\p{P})[${UNSPACED}])+)|(?:(?![${UNSPACED}])[\\p{L}\\p{M}])+|\\p{N}+`, 'gu');
const CAMEL_HUMP = /(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})/gu;
const ACCENT = /[\u0300-\u036f]/g;

/** Letters that Unicode does not decompose, as people type them without the key. */
const PLAIN: Record<string, string> = { ß: 'ss', ø: 'o', æ: 'ae', œ: 'oe', ł: 'l', đ: 'd', ı: 'i' };
const UNDECOMPOSED = new RegExp(`[${Object.keys(PLAIN).join('')}]`, 'g');

/** In an API, "get" is no filler: it tells reading from the other things that can be done. */
const STOP_WORDS = new Set(Object.keys(elasticlunr.defaultStopWords).filter((word) => word !== 'get'));

/** What lies between ASCII spaces and punctuation. */
const PIECE = /[A-Za-z0-9\u0080-\uffff]+/g;

/** The stemmer's time grows with the square of a word's length. */
const LONGEST_STEMMED = 40;

export interface Word {
  /** In lower case, and without accents. */
  readonly written: string;
  /** Its stem, by which it is indexed and looked up. */
  readonly term: string;
  readonly isStopWord: boolean;
}

/**
 * The words of a text. Identifiers are split, accents are dropped, and text without spaces gives each character
 * and each pair. Stop words stay if nothing else would. `known` remembers pieces from one text to the next.
 */
export function wordsOf(text: string, known = new Map<string, readonly Word[]>()): Word[] {
  const found: Word[] = [];
  const stopped: Word[] = [];
  for (const piece of text.match(PIECE) ?? []) {
    let words = known.get(piece);
    if (words === undefined) known.set(piece, (words = wordsInPiece(piece)));
    for (const word of words) (word.isStopWord ? stopped : found).push(word);
  }
  return found.length > 0 ? found : stopped;
}

function wordsInPiece(piece: string): Word[] {
  if (/^[A-Z]?[a-z]+$/.test(piece)) return [stemmed(piece.toLowerCase())];
  const plain = piece
    .normalize('NFKD')
    .replace(ACCENT, '')
    .normalize('NFC')
    .replace(CAMEL_HUMP, ' ')
    .toLowerCase()
    .replace(UNDECOMPOSED, (letter) => PLAIN[letter] ?? letter);
  const found: Word[] = [];
  for (const [word, unspaced] of plain.matchAll(WORD)) {
    if (unspaced === undefined) found.push(stemmed(word));
    let previous = '';
    for (const character of unspaced ?? '') {
      for (const term of previous === '' ? [character] : [character, previous + character])
        found.push({ written: term, term, isStopWord: false });
      previous = character;
    }
  }
  return found;
}

function stemmed(written: string): Word {
  const term = written.length > LONGEST_STEMMED ? written : elasticlunr.stemmer(written);
  return { written, term, isStopWord: STOP_WORDS.has(written) };
}
