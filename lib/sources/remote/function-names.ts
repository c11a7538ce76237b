// The options that refer to another server's functions by that server's own names.
import { didYouMean } from '../../text/did-you-mean';
import { nearest } from '../../text/nearest';

const MOST_NAMES_SHOWN = 30;

export function entryOf<T>(table: Readonly<Record<string, T>> | undefined, name: string): T | undefined {
  return table !== undefined && Object.hasOwn(table, name) ? table[name] : undefined;
}

/** A problem for each name in the options that is not known. `lack` is a clause: "its server has no such tool". */
export function unknownNames(
  options: Readonly<Record<string, object | undefined>>,
  known: readonly string[],
  lack: string,
): string[] {
  const all =
    known.slice(0, MOST_NAMES_SHOWN).join(', ') + (known.length > MOST_NAMES_SHOWN ? ' and others' : '');
  return Object.entries(options).flatMap(([option, named = {}]) =>
    (Array.isArray(named) ? (named as string[]) : Object.keys(named))
      .filter((name) => !known.includes(name))
      .map((name) => {
        const [near] = nearest(name, known);
        const fix = near === undefined ? `It has ${all || 'none'}.` : didYouMean(`"${near}"`);
        return `has "${name}" in ${option}, and ${lack}. ${fix}`;
      }),
  );
}
