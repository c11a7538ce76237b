import { XMLParser, XMLValidator } from 'fast-xml-parser';
import type { Paper } from './paper';
import { findPaperId, idText } from './paper-id';

export interface Feed {
  readonly total: number;
  readonly papers: Paper[];
  /** arXiv reports a bad request as a feed with one entry. */
  readonly error?: string;
}

interface Entry {
  id?: string;
  title?: string;
  summary?: string;
  published?: string;
  updated?: string;
  author?: { name?: string }[];
  category?: { term: string }[];
  primary_category?: { term: string };
  comment?: string;
  journal_ref?: string;
  doi?: string;
}

/** A collaboration's thousands of names would fill the whole reply. */
const AUTHORS_SHOWN = 20;

const parser = new XMLParser({
  removeNSPrefix: true,
  ignoreAttributes: (name) => name !== 'term',
  attributeNamePrefix: '',
  parseTagValue: false,
  htmlEntities: true,
  isArray: (name) => ['entry', 'author', 'category'].includes(name),
});

/** Gives undefined for anything but a whole feed, such as a maintenance page. */
export function parseFeed(xml: string): Feed | undefined {
  if (XMLValidator.validate(xml) !== true) return undefined;
  const { feed } = parser.parse(xml) as { feed?: { totalResults?: string; entry?: Entry[] } };
  const entries = feed?.entry ?? [];
  const failure = entries.find((entry) => entry.title === 'Error' && !findPaperId(entry.id ?? ''));
  if (failure) return { total: 0, papers: [], error: oneLine(failure.summary) ?? 'no reason given' };
  const total = Number(feed?.totalResults);
  return Number.isInteger(total) ? { total, papers: entries.flatMap(toPaper) } : undefined;
}

function toPaper(entry: Entry): Paper[] {
  const id = findPaperId(entry.id ?? '');
  // An id that does not exist can come back as an entry with nothing in it.
  if (!id || !entry.title || !entry.published) return [];
  const authors = (entry.author ?? []).flatMap(({ name }) => oneLine(name) ?? []);
  const categories = [entry.primary_category, ...(entry.category ?? [])].flatMap((tag) => tag?.term ?? []);
  return [
    {
      id: idText(id),
      title: oneLine(entry.title) ?? '',
      authors: authors.slice(0, AUTHORS_SHOWN),
      author_count: authors.length,
      abstract: oneLine(entry.summary) ?? '',
      categories: [...new Set(categories)],
      published: utcDay(entry.published),
      updated: utcDay(entry.updated ?? entry.published),
      url: `https://arxiv.org/abs/${idText(id)}`,
      comment: oneLine(entry.comment),
      journal_ref: oneLine(entry.journal_ref),
      doi: oneLine(entry.doi),
    },
  ];
}

function oneLine(text: string | undefined): string | undefined {
  return text?.replace(/\s+/g, ' ').trim() || undefined;
}

function utcDay(time: string): string {
  return new Date(time).toISOString().slice(0, 10);
}
