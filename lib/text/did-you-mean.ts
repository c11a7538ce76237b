// Every "did you mean" that an author or a model reads is worded here.
import { nearest } from './nearest';

/** As a sentence: `Did you mean find or fund?` */
export function didYouMean(...names: readonly string[]): string {
  return `Did you mean ${names.join(' or ')}?`;
}

/** For use inside a sentence: `did you mean find?` */
export function didYouMeanClause(name: string): string {
  return `did you mean ${name}?`;
}

/** With each choice on a line of its own. */
export function didYouMeanLines(choices: readonly string[]): string {
  return ['Did you mean:', ...choices].join('\n');
}

/** The sentence for the candidate that `name` is probably a slip for, if there is one. */
export function suggestName(name: string, candidates: Iterable<string>): string | undefined {
  const [near] = nearest(name, candidates);
  return near === undefined ? undefined : didYouMean(near);
}
