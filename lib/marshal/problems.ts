// Every problem that a value can have is worded here, whichever source its function has. `at` is its path.
import { didYouMeanClause } from '../text/did-you-mean';
import { nearest } from '../text/nearest';
import { listed } from './describe-values';
import { wireFormOf } from './value-forms';

export const INEXACT_INTEGER = 'a float is exact only within ±(2^53 - 1)';
export const LONG_INTEGER =
  'this function takes integers only within ±(2^53 - 1); a longer one needs a field that takes a string';
export const LONG_JSON_INTEGER = 'past ±(2^53 - 1), send an integer as a string: use tostring';

/** `requirement` completes "must ...", and `got` is from `shown` or `shownSafely`. */
export function mustBut(at: string, requirement: string, got: string, hint?: string): string {
  return withHint(`${at} must ${requirement}, got ${got}`, hint);
}

export function withHint(problem: string, hint: string | undefined): string {
  return hint === undefined ? problem : `${problem} (${hint})`;
}

/** The hint for a value that was sent in place of a list, if it could be an item of one. */
export function singleItemHint(value: unknown): string | undefined {
  return value === null || wireFormOf(value) === 'other' ? undefined : 'put even a single item in braces';
}

/** `expectation` completes "it must be ...". */
export function missingField(at: string, expectation?: string): string {
  return expectation === undefined ? `${at} is missing` : `${at} is missing: it must be ${expectation}`;
}

export function unknownField(at: string, suggestion: string | undefined, fields: readonly string[]): string {
  const known = fields.length === 0 ? 'it takes no fields' : `the fields are ${listed(fields)}`;
  return withHint(`unknown field ${at}`, suggestion === undefined ? known : didYouMeanClause(suggestion));
}

/** Comparing names is the costly part of a report, and few unknown keys are shown anyway. */
const MOST_SUGGESTIONS = 10;

/** For each of the first unknown keys, the field that it is probably a slip for. */
export function suggestFields(unknown: readonly string[], unused: readonly string[]): (string | undefined)[] {
  return unknown.slice(0, MOST_SUGGESTIONS).map((key) => nearest(key, unused)[0]);
}

export function counted(amount: unknown, noun: string): string {
  return `${String(amount)} ${noun}${amount === 1 ? '' : 's'}`;
}

/** The constraints that both class-validator and JSON Schema have. Each completes "must ...". */
export const REQUIREMENTS = {
  minimum: (limit: unknown): string => `be at least ${String(limit)}`,
  maximum: (limit: unknown): string => `be at most ${String(limit)}`,
  multipleOf: (divisor: unknown): string => `be a multiple of ${String(divisor)}`,
  minLength: (limit: unknown): string => `have at least ${counted(limit, 'character')}`,
  maxLength: (limit: unknown): string => `have at most ${counted(limit, 'character')}`,
  minItems: (limit: unknown): string => `have at least ${counted(limit, 'item')}`,
  maxItems: (limit: unknown): string => `have at most ${counted(limit, 'item')}`,
  uniqueItems: (): string => 'have no duplicates',
  pattern: (expression: string): string => `match the regular expression ${expression}`,
};
