import type { Catalog, CatalogFunction } from '../catalog/model';
import { shorten } from '../text/cut-text';
import { didYouMeanLines } from '../text/did-you-mean';
import { nearest } from '../text/nearest';
import { ENVIRONMENT_FUNCTIONS } from './environment';
import { luadoc } from './luadoc';
import { signatureLine } from './signature';
import { reachableShapes, rootTypes } from './type-text';

const MOST_NAMES = 50;
const REQUEST_CHARS = 10_000;

/** Names of functions that `name` may have been meant for: misspelt, or with a namespace wrong or missing. */
export function similarFunctions(catalog: Catalog, name: string, others: readonly string[] = []): string[] {
  const names = [...catalog.functions.keys(), ...others];
  const lastPart = (full: string): string => full.slice(full.lastIndexOf('.') + 1);
  const sameEnding = names.filter((candidate) => lastPart(candidate) === lastPart(name));
  const [nearEnding] = nearest(lastPart(name), new Set(names.map(lastPart)));
  const found = [
    ...nearest(name, names, 3),
    ...sameEnding,
    ...names.filter((candidate) => lastPart(candidate) === nearEnding),
  ];
  return [...new Set(found)].slice(0, 3);
}

/**
 * Luadoc for names separated by commas or spaces. A namespace stands for its functions, and a class
 * for the first function that uses it. `found` is false when no name is known.
 */
export function docsText(catalog: Catalog, request: string): { text: string; found: boolean } {
  const tooMany = { text: `Give at most ${MOST_NAMES} names at once.`, found: false };
  if (request.length > REQUEST_CHARS) return tooMany;
  const words = request.replace(/\([^()]*\)/g, ' ').split(/[\s,;"'`]+/);
  const names = [...new Set(words.filter((word) => word !== ''))];
  if (names.length === 0) return { text: 'Give the name of a function. list shows them all.', found: false };
  if (names.length > MOST_NAMES) return tooMany;

  const functions = new Set<CatalogFunction>();
  const complaints: string[] = [];
  for (const name of names) {
    const matches = functionsNamed(catalog, name.replace(':', '.'));
    for (const fn of matches) functions.add(fn);
    if (matches.length === 0) complaints.push(unknownName(catalog, name));
  }
  const docs = functions.size > 0 ? [luadoc([...functions])] : [];
  return { text: [...complaints, ...docs].join('\n\n'), found: functions.size > 0 };
}

function functionsNamed(catalog: Catalog, name: string): CatalogFunction[] {
  const exact = catalog.functions.get(name) ?? ENVIRONMENT_FUNCTIONS.find((fn) => fn.name === name);
  if (exact) return [exact];
  const all = [...catalog.functions.values(), ...ENVIRONMENT_FUNCTIONS];
  const members = all.filter((fn) => fn.name.startsWith(`${name}.`));
  if (members.length > 0) return members;
  const user = all.find((fn) => reachableShapes(rootTypes(fn)).some((shape) => shape.name === name));
  return user ? [user] : [];
}

function unknownName(catalog: Catalog, name: string): string {
  const similar = similarFunctions(catalog, name).flatMap((other) => catalog.functions.get(other) ?? []);
  const advice =
    similar.length > 0
      ? didYouMeanLines(similar.map(signatureLine))
      : 'search finds one by what it does, and list shows them all.';
  return `There is no function ${shorten(name, 100)}. ${advice}`;
}
