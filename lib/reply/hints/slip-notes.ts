// A slip is valid Lua that quietly gives a wrong answer. A false note costs a turn, so in doubt there is none.
import type { Catalog, Field, ValueType } from '../../catalog/model';
import { alternativesOf, JSON_TYPE } from '../../catalog/value-types';
import { ANY_ITEM, type ResultPath, type Suspect } from '../../sandbox/suspects';
import { shouldPause, type Work } from '../../slices/work';
import { shorten } from '../../text/cut-text';
import { suggestName } from '../../text/did-you-mean';
import { luaKey, luaLiteral } from '../../text/lua-names';
import { nearest } from '../../text/nearest';
import { blankOut } from './source-line';

const MOST_NOTES = 3;
const LIST_CHARS = 300;

/** Fields that a result has only when something is wrong, or when there is more to fetch. */
const FOR_FAILURE = /^(is_?)?err(ors?)?$/i;
const FOR_PAGING = /next|cursor|more|after|continu|token/i;
/** A last page has `has_more` too, so that is not among these. */
const LEADS_TO_PAGES = /next|cursor|continu|paging|pagination|pages|page_?count|last_?page|^meta$|^links$/i;

const LUA_TYPES: Partial<Record<ValueType['kind'], string>> = {
  string: 'string',
  date: 'string',
  bytes: 'string',
  bigint: 'string',
  integer: 'number',
  number: 'number',
  boolean: 'boolean',
};

export function* slipNotes(suspects: readonly Suspect[], script: string, catalog: Catalog): Work<string[]> {
  const notes = new Map<string, number>();
  for (const suspect of suspects.toSorted((a, b) => a.line - b.line)) {
    const declared = suspect.paths.flatMap((path) => typesAt(path, catalog));
    const text = explain(suspect, declared, script);
    if (text !== undefined && !notes.has(text)) notes.set(text, suspect.line);
    if (notes.size === MOST_NOTES) break;
    if (shouldPause(script.length >> 6)) yield;
  }
  return Array.from(notes, ([text, line]) => `Note: line ${line}: ${text}`);
}

function explain(suspect: Suspect, declared: readonly ValueType[], script: string): string | undefined {
  const { kind, key, seen, isCareful } = suspect;
  const place = placeText(suspect.paths);
  switch (kind) {
    case 'field':
      return missingField(suspect, declared, script);
    case 'comparison':
      return falseComparison(suspect, typesWithin(declared, key), script);
    case 'field-of-list':
      if (isCareful || declared.some((type) => fieldsOf(type).some(({ name }) => name === key)))
        return undefined;
      return `${place} is a list, so its ${keyText(key)} was nil. Loop over it with ipairs, or take an item with [1].`;
    case 'field-of-string':
      return isCareful
        ? undefined
        : `${keyText(key)} was read from a string, so it was nil. Print the value to see it.`;
    case 'number-key':
      return `the keys of ${place} are strings, so [${key}] was nil. Write ["${key}"], or [tostring(key)].`;
    case 'join':
      return typeof suspect.value === 'number'
        ? `${place}${keyText(key)} is a number, but the table has it as a string, so nothing was found. Use tostring.`
        : `${place}${keyText(key)} is a string, but the table has it as a number, so nothing was found. Use tonumber.`;
    case 'not-a-list':
      return seen[0] === undefined
        ? `${place} has keys and is no list, so no items were found. Loop over it with pairs.`
        : `# or ipairs found no items, as that table is a record. It has a list in its field ${luaKey(shorten(seen[0], 60))}.`;
  }
}

function missingField(suspect: Suspect, declared: readonly ValueType[], script: string): string | undefined {
  const { key, seen, items = 0, isCareful } = suspect;
  const own = declared.flatMap(fieldsOf).map(({ name }) => name);
  if (own.includes(key) || declared.some(({ kind }) => kind === 'map') || isAssigned(key, script))
    return undefined;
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

/** A script can give an item a field of its own, in a branch that this data never took. */
function isAssigned(key: string, script: string): boolean {
  if (!/^\w+$/.test(key) || !script.includes(key)) return false;
  const uses = [...blankOut(script).matchAll(new RegExp(`\\b(\\w{1,60})\\.${key}\\b(\\s*=(?!=))?`, 'g'))];
  const assigned = new Set(uses.flatMap(([, table, assignment]) => (assignment ? [table] : [])));
  return uses.length > 0 && uses.every(([, table]) => assigned.has(table));
}

function falseComparison(
  suspect: Suspect,
  declared: readonly ValueType[],
  script: string,
): string | undefined {
  const { key, value = null, seen, types = [], isCareful } = suspect;
  const field = placeText(suspect.paths) + keyText(key);
  if (isAssigned(key, script)) return undefined;
  if (value === null) return isCareful ? undefined : `${field} is never json.null. A null field is nil.`;
  const never = (what: string): string =>
    `${field} ${what}, so it never equals ${Math.abs(Number(value)) > Number.MAX_SAFE_INTEGER && typeof value === 'number' ? 'a number' : shorten(luaLiteral(value), 80)}.`;
  const members = declared.flatMap((type) => (type.kind === 'enum' ? type.values : []));
  const near = [...seen, ...members.map(String)].find(
    (text) => text !== value && folded(text) === folded(String(value)),
  );
  // As in `t.state == "open" or t.state == "Open"`.
  if (near !== undefined && isCareful && [`"${near}"`, `'${near}'`].some((text) => script.includes(text)))
    return undefined;
  const isDeclared = declared.length > 0 && declared.every(({ kind }) => kind !== 'json');

  if (isDeclared) {
    if (members.includes(value) || declared.some(({ kind }) => LUA_TYPES[kind] === typeof value))
      return otherCase();
    // A value that is not in the script is from other data, which need not share the enum.
    if (members.some((member) => typeof member === typeof value))
      return script.includes(String(value))
        ? never(`is one of ${listText(members.map(luaLiteral))}`)
        : undefined;
  }
  const kinds = isDeclared ? declared.map((type) => kindText(type)) : types;
  if (kinds.length === 0) return otherCase();
  const fix =
    kinds.some((kind) => /integer|number/.test(kind)) &&
    typeof value === 'string' &&
    Number.isFinite(Number(value))
      ? ' Convert with tonumber.'
      : kinds.includes('string') && typeof value === 'number'
        ? ' Convert with tostring.'
        : '';
  return isCareful
    ? undefined
    : never(`${isDeclared ? 'has' : 'had'} the type ${[...new Set(kinds)].join(' or ')}`) + fix;

  function otherCase(): string | undefined {
    if (near === undefined || members.length > 0 || !script.includes(String(value))) return undefined;
    return `${field} was never ${luaLiteral(String(value))}, but it was ${luaLiteral(near)}.`;
  }
}

const folded = (text: string): string => text.toLowerCase().replace(/[\s_-]/g, '');

function kindText(type: ValueType): string {
  if (type.kind === 'enum') return typeof type.values[0];
  return type.kind === 'integer' ? 'integer' : (LUA_TYPES[type.kind] ?? 'table');
}

/** Where a function declares nothing, that is any JSON. */
function typesAt({ source, steps }: ResultPath, catalog: Catalog): readonly ValueType[] {
  const fn = catalog.functions.get(source);
  const found = steps.reduce<readonly ValueType[]>(
    typesWithin,
    alternativesOf((fn?.kind === 'api' && fn.returns) || JSON_TYPE),
  );
  return found.length === 0 ? [JSON_TYPE] : found;
}

function typesWithin(types: readonly ValueType[], step: ResultPath['steps'][number]): readonly ValueType[] {
  const within = types.flatMap((type): ValueType | readonly ValueType[] => {
    if (type.kind === 'json') return type;
    if (type.kind === 'list') return step === ANY_ITEM ? type.item : [];
    if (step === ANY_ITEM) return [];
    if (type.kind === 'map') return type.value;
    if (type.kind !== 'object') return [];
    if (typeof step !== 'string') return JSON_TYPE;
    return fieldsOf(type).find(({ name }) => name === step)?.type ?? type.shape.rest ?? [];
  });
  return [...new Set(within.flatMap(alternativesOf))];
}

const fieldsOf = (type: ValueType): readonly Field[] =>
  type.kind === 'object' ? type.shape.fields.filter(({ only }) => only !== 'in') : [];

function keyText(key: string): string {
  const text = luaKey(shorten(key, 60));
  return text.startsWith('[') ? text : `.${text}`;
}

/** As in `list_orders().rows[i]`. A step in which the paths differ is a key of a map. */
function placeText(paths: readonly ResultPath[]): string {
  const { source, steps } = paths[0] as ResultPath;
  const alike = paths.filter((path) => path.source === source && path.steps.length === steps.length);
  const parts = steps.map((step, index) => {
    if (step === ANY_ITEM) return '[i]';
    return typeof step === 'string' && alike.every((path) => path.steps[index] === step)
      ? keyText(step)
      : '[key]';
  });
  return `${source}()${parts.join('')}`;
}

const listText = (parts: readonly string[]): string => shorten(parts.join(', '), LIST_CHARS);
