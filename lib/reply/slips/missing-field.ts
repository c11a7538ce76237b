import type { ValueType } from '../../catalog/model';
import type { Suspect } from '../../sandbox/suspects';
import { suggestName } from '../../text/did-you-mean';
import { luaKey } from '../../text/lua-names';
import { nearest } from '../../text/nearest';
import { fieldsOf, typesWithin } from './declared-types';
import { listText, placeText } from './wording';

/** Fields that a result has only when something is wrong, or when there is more to fetch. */
const FOR_FAILURE = /^(is_?)?err(ors?)?$/i;
const FOR_PAGING = /next|cursor|more|after|continu|token/i;
/** A last page has `has_more` too, so that is not among these. */
const LEADS_TO_PAGES = /next|cursor|continu|paging|pagination|pages|page_?count|last_?page|^meta$|^links$/i;

export function missingField(
  suspect: Suspect,
  declared: readonly ValueType[],
  script: string,
): string | undefined {
  const { key, seen, items = 0, isCareful } = suspect;
  const own = declared.flatMap(fieldsOf).map(({ name }) => name);
  if (own.includes(key) || declared.some(({ kind }) => kind === 'map')) return undefined;
  if (FOR_FAILURE.test(key) && (isCareful || nearest(key, seen).length === 0)) return undefined;
  const names = [...new Set([...own, ...seen])];
  const isDeclared = own.length > 0 && typesWithin(declared, key).length === 0;
  if (!isDeclared) {
    const [near] = nearest(key, names);
    const isMisspelt = near !== undefined && !script.includes(near);
    const pagesOtherwise = names.some((name) => LEADS_TO_PAGES.test(name) && !script.includes(name));
    const mayBeOptional = FOR_PAGING.test(key)
      ? !pagesOtherwise && (isCareful || items === 0)
      : isCareful && items < 2;
    // A key such as a date or an id is data, which may well be absent.
    if (seen.length === 0 || /^\d/.test(key) || (mayBeOptional && !isMisspelt)) return undefined;
  }
  const place = placeText(suspect.paths);
  const lack = isDeclared || items < 2 ? `${place} has no` : `none of the ${items} items at ${place} has a`;
  const fields = `The fields are ${listText(names.map(luaKey))}.`;
  return [`${lack} field ${luaKey(key)}, so it was nil.`, suggestName(key, names) ?? [], fields]
    .flat()
    .join(' ');
}
