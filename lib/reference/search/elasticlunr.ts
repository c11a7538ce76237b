/** The parts of elasticlunr that hold no process-wide settings. The package ships no types. */
interface Elasticlunr {
  readonly InvertedIndex: new () => {
    addToken(token: string, posting: { ref: number; tf: number }): void;
    /** Every indexed token that starts with `prefix`. */
    expandToken(prefix: string): string[];
  };
  readonly defaultStopWords: Readonly<Record<string, boolean>>;
  stemmer(word: string): string;
}

// It assigns to an undeclared `lunr` as it loads, which throws in a bundle, where all code is strict.
(globalThis as { lunr?: unknown }).lunr ??= undefined;
export const elasticlunr = require('elasticlunr') as Elasticlunr;
