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

const STOP_WORDS = new Set(Object.keys(elasticlunr.defaultStopWords));

/**
 * The words of a text, as they are indexed and looked up. Identifiers are split, accents are dropped,
 * and text without spaces gives each character and each pair. Stop words stay if nothing else would.
 */
export function terms(text: string, stem: (word: string) => string = elasticlunr.stemmer): string[] {
  const plain = text
    .normalize('NFKD')
    .replace(ACCENT, '')
    .normalize('NFC')
    .replace(CAMEL_HUMP, ' ')
    .toLowerCase()
    .replace(UNDECOMPOSED, (letter) => PLAIN[letter] ?? letter);
  const found: string[] = [];
  const stopped: string[] = [];
  for (const [word, unspaced] of plain.matchAll(WORD)) {
    if (unspaced === undefined) {
      (STOP_WORDS.has(word) ? stopped : found).push(stem(word));
      continue;
    }
    let previous = '';
    for (const character of unspaced) {
      found.push(character);
      if (previous !== '') found.push(previous + character);
      previous = character;
    }
  }
  return found.length > 0 ? found : stopped;
}
