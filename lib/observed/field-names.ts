// JSON does not say whether a key names a field or is data, as in `{ "alice": 3 }`. In doubt it counts as data,
// since calling a record a map says less but is still true.
import type { ApiFunction } from '../catalog/model';

/** Words that end the names of fields in most APIs. None is a common name of a person, or a typical status. */
const FIELD_WORDS = `account action address after age amount args assignee at attribute author avatar balance before
  body branch by bytes category children city class code color column comment company config content cost count country
  created currency cursor customer data date day depth description detail dir domain duration edge email enabled end
  entity entries entry error event extension field file filter first flag folder format from group hash header
  height hit host href id index info item key kind label language last lat latitude length level limit line link list
  lng location lon longitude message meta metadata method mode modified month more ms name next node note number
  offset ok on option order owner page pagination parent path payload permission phone position previous price
  priority product profile properties qty quantity query rank rate rating reason record ref region relation resource
  response result role row schema score setting sha since size sku slug source start state stats status street subject
  success sum summary tag target text tier time timestamp title to token total type uid unit until updated uri url user username
  uuid value version warning weight width x y year zip zone`;

const KNOWN = new Set(FIELD_WORDS.split(/\s+/));
const NAME = /^[@$_]{0,2}[A-Za-z][\w-]{0,39}$/;
/** `sha256` and `line2` are names, but more digits make an id. */
const MANY_DIGITS = /(\d\D*){4}/;

const wordsIn = (text: string): string[] =>
  (text.match(/[A-Z]+(?![a-z])\d*|[A-Z]?[a-z]+\d*/g) ?? []).map((word) => word.toLowerCase());

/** A key that some objects have, and the sort of value under it. Null and an empty list have none. */
export interface Column {
  readonly key: string;
  readonly sort: string | undefined;
  /** Set when only one of several objects has it. */
  readonly isRare: boolean;
}

/** Picks the columns that are fields. `areRows` says that the objects are many, with the same keys. */
export type PickFields = <Picked extends Column>(columns: readonly Picked[], areRows: boolean) => Picked[];

/** What a function says of itself counts too: `list_tickets` has `tickets` in its result. */
export function fieldPicker({ name, description }: ApiFunction): PickFields {
  const own = new Set(wordsIn(`${name} ${description.slice(0, 500)}`));
  const isKnownWord = (word: string): boolean => KNOWN.has(word) || own.has(word);
  const isKnown = ({ key }: Column): boolean => {
    const last = wordsIn(key).at(-1) ?? '';
    if (key.includes('-')) return false;
    return (
      /^(is|has|can)_|^[a-z]{2,}[A-Z][a-z]/.test(key) ||
      isKnownWord(last) ||
      isKnownWord(last.replace(/s$/, ''))
    );
  };
  return (columns, areRows) => {
    // Rows that each have a key of their own are keyed by data.
    const rare = columns.filter((column) => column.isRare && !isKnown(column));
    const data = rare.length > 1 && areAlike(rare) ? rare : [];
    const names = columns.filter(
      (column) => NAME.test(column.key) && !MANY_DIGITS.test(column.key) && !data.includes(column),
    );
    const known = names.filter(isKnown);
    // `Alice` stands out beside `month`, though not beside `Month`.
    const isLowerCase = known.length > 0 && !known.some(isCapitalised);
    const unknown = names.filter(
      (column) => !known.includes(column) && !(isLowerCase && isCapitalised(column)),
    );
    const plain = names.filter((column) => known.includes(column) || unknown.includes(column));
    if (areRows && (known.length > 0 || !areAlike(columns))) return plain;
    // Any word can turn up among the keys of a map.
    if (areAlike(columns) && known.length * 3 < columns.length) return [];
    const others = columns.filter((column) => !known.includes(column));
    const areTables = others.length > 1 && others.every(({ sort }) => sort?.startsWith('table'));
    const areMost = others.length >= known.length && (others.length > 1 || areAlike(columns));
    return known.length === 0 || (areAlike(others) && (areTables || areMost)) ? known : plain;
  };
}

const isCapitalised = ({ key }: Column): boolean => /^[A-Z]/.test(key);

const areAlike = (columns: readonly Column[]): boolean =>
  new Set(columns.flatMap(({ sort }) => sort ?? [])).size <= 1;
