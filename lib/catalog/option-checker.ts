import { nearest } from '../text/nearest';
import type { DefinitionProblem } from './definition-error';

/** Where one member's problems go. */
export interface Site {
  /** Class and member. */
  readonly place: string;
  readonly problems: DefinitionProblem[];
}

export function complain(site: Site, message: string): void {
  site.problems.push({ place: site.place, message });
}

/** What an option takes. Transpile-only builds and JavaScript let anything through the compiler. */
export interface OptionKind<T> {
  readonly expected: string;
  accepts(value: unknown): value is T;
}

export function optionKind<T>(expected: string, accepts: (value: unknown) => boolean): OptionKind<T> {
  return { expected, accepts: accepts as (value: unknown) => value is T };
}

const isText = (value: unknown): boolean => typeof value === 'string' && value.trim() !== '';
const isTexts = (value: unknown): boolean => Array.isArray(value) && value.every(isText);

export const ANYTHING = optionKind<unknown>('anything', () => true);
export const FLAG = optionKind<boolean>('true or false', (value) => typeof value === 'boolean');
export const TEXT = optionKind<string>('a string that is not empty', isText);
export const TEXTS = optionKind<readonly string[]>('a list of strings', isTexts);
export const TEXT_OR_TEXTS = optionKind<string | readonly string[]>(
  'a string or a list of strings',
  (value) => isText(value) || isTexts(value),
);

export type OptionsOf<Kinds> = {
  [Name in keyof Kinds]?: Kinds[Name] extends OptionKind<infer T> ? T : never;
};

/** The options that are valid. Each of the others is reported. */
export function readOptions<Kinds extends Record<string, OptionKind<unknown>>>(
  site: Site,
  receiver: string,
  given: unknown,
  kinds: Kinds,
): OptionsOf<Kinds> {
  if (typeof given !== 'object' || given === null || Array.isArray(given)) {
    complain(site, `gives ${receiver} options that are not an object. ${listOptions(kinds)}`);
    return {};
  }
  const options: Record<string, unknown> = {};
  for (const name of Object.keys(given)) {
    const value: unknown = Reflect.get(given, name);
    const kind = Object.hasOwn(kinds, name) ? kinds[name] : undefined;
    if (kind === undefined) {
      const [near] = nearest(name, Object.keys(kinds));
      const fix = near === undefined ? listOptions(kinds) : `Did you mean ${near}?`;
      complain(site, `gives ${receiver} the unknown option ${name}. ${fix}`);
    } else if (value !== undefined && !kind.accepts(value)) {
      complain(site, `gives ${receiver} an invalid ${name}. Give ${kind.expected}.`);
    } else if (value !== undefined) {
      options[name] = value;
    }
  }
  return options as OptionsOf<Kinds>;
}

function listOptions(kinds: object): string {
  return `The options are { ${Object.keys(kinds).join(', ')} }.`;
}
