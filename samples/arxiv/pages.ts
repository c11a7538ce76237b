/** The size of a page as JSON, which leaves room for a script's own words in a reply of 24,000 characters. */
const PAGE_CHARS = 20_000;

const characters = new Intl.Segmenter('en', { granularity: 'grapheme' });

/** Cuts text into pages that, joined, are the text again. */
export function pagesOf(text: string, pageChars: number = PAGE_CHARS): string[] {
  const pages: string[] = [];
  for (let rest = text; rest !== '';) {
    const length = pageLength(rest, pageChars);
    pages.push(rest.slice(0, length));
    rest = rest.slice(length);
  }
  return pages;
}

function pageLength(text: string, pageChars: number): number {
  let fits = Math.min(text.length, pageChars);
  // LaTeX's backslashes count double in JSON.
  while (JSON.stringify(text.slice(0, fits)).length > pageChars) fits = Math.floor(fits * 0.95);
  if (fits === text.length) return fits;

  const breaks = ['\n\n', '\n', ' '].map((gap) => text.lastIndexOf(gap, fits - gap.length) + gap.length);
  const end = breaks.find((position) => position > fits * 0.75) ?? fits;
  const start = characters.segment(text.slice(0, end + 2)).containing(end)?.index;
  // Only a character longer than a whole page starts at 0. It is cut between its code points.
  return start || (text.slice(0, end).isWellFormed() ? end : end - 1);
}
