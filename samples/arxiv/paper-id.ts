import { LuaError } from 'yith';

/** Only `findPaperId` makes one, so its parts are safe in a URL and in a file name. */
export interface PaperId {
  /** `2301.01234` or `hep-th/9901001`. */
  readonly base: string;
  /** Absent where the id means the paper and not one of its versions. */
  readonly version?: number;
}

const URL_START = /^(?:https?:\/\/)?(?:[a-z0-9]+\.)*arxiv\.org\/(?:abs|pdf|html)\//;
const DOI_START = /^(?:(?:https?:\/\/)?(?:dx\.)?doi\.org\/|doi:\s*)?10\.48550\/arxiv\./;
const LABEL = /^arxiv(?::\s*|\s+)/;
/** The rest of the stamp in a paper's margin: `[cs.LG] 1 Jan 2023`. */
const STAMP_END = /\s+(?:\[[a-z.-]+\]|(?:\[[a-z.-]+\]\s+)?\d{1,2} [a-z]{3} \d{4})$/;
const URL_END = /(?:\.pdf)?\/?(?:[?#].*)?$/;

const MONTH = String.raw`\d{2}(?:0[1-9]|1[0-2])`;
const VERSION = String.raw`(?:v(?<version>[1-9]\d{0,2}))?`;
const NEW_STYLE = new RegExp(String.raw`^(?<number>${MONTH}\.\d{4,5})${VERSION}$`);
// The subject class in math.GT/0309136 is no part of the id, and the API does not know it.
const OLD_STYLE = new RegExp(
  String.raw`^(?<archive>[a-z]{2,8}(?:-[a-z]{2,4})?)(?:\.[a-z-]+)?/(?<number>${MONTH}\d{3})${VERSION}$`,
);
const LONGEST = 300;

/** Reads an id as people paste it: bare, after `arXiv:`, as a link or as a DOI. */
export function findPaperId(text: string): PaperId | undefined {
  if (text.length > LONGEST) return undefined;
  const bare = text
    .trim()
    .toLowerCase()
    .replace(/[.,;]$/, '')
    .replace(/^[<[("'](.*)[>\])"']$/, '$1')
    .replace(/\p{Dash}/gu, '-')
    .replaceAll('%2f', '/')
    .replace(STAMP_END, '')
    .replace(URL_START, '')
    .replace(DOI_START, '')
    .replace(LABEL, '')
    .replace(URL_END, '');
  const { archive, number, version } = (NEW_STYLE.exec(bare) ?? OLD_STYLE.exec(bare))?.groups ?? {};
  if (number === undefined) return undefined;
  return { base: archive ? `${archive}/${number}` : number, version: version ? Number(version) : undefined };
}

export function parsePaperId(text: string): PaperId {
  const id = findPaperId(text);
  if (id) return id;
  throw new LuaError(
    `${JSON.stringify(text.slice(0, 80))} is not an arXiv id. Ids look like 2301.01234, 2301.01234v2 ` +
      'or hep-th/9901001; search_papers finds one by title.',
  );
}

export function idText({ base, version }: PaperId): string {
  return version === undefined ? base : `${base}v${version}`;
}
