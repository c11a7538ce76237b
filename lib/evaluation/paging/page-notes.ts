// Taking the first page for the whole list gives a wrong answer with no error.
import { shorten } from '../../text/cut-text';

const NAMES_CHARS = 200;

/** `canFollow` says that `all_pages` would get the rest. */
export function morePagesNote(names: readonly string[], canFollow: boolean): string {
  const have = `${shorten(names.join(' and '), NAMES_CHARS)} ${names.length === 1 ? 'has' : 'have'}`;
  const fix = canFollow
    ? `all_pages(${names[0]}, args) returns every item.`
    : 'Ask for the others in a loop.';
  return `note: ${have} more pages than the script read. ${fix}`;
}

export function unsurePagesNote(name: string): string {
  return `note: ${name} gave no sign of its pages, so all_pages read only one. Ask for the next to be sure.`;
}

/** Some APIs stop paging before the end, as searches often do. */
export function shortListNote(name: string, count: number, total: number): string {
  return `note: ${name} counts ${total} items, but its pages hold only ${count}. Narrow the request to get the rest.`;
}
