// Shortens the JSON of several calls so that what differs between them stays.

type Span = readonly [start: number, end: number];

/** A field of a table, or a string in a list, with what follows it up to the next. */
interface Part {
  readonly owner: number;
  readonly start: number;
  readonly text: string;
  readonly keyChars: number;
}

const PART_START = /[,{[]("[^"]{0,100}":|(?="))/g;
/** Past this many in all the texts together, the rest of each text is one part. */
const MOST_PARTS = 20_000;
const SHORT_PART_CHARS = 60;
const MOST_SPANS = 32;
/** What is shown on each side of the place where two texts part ways. */
const [BEFORE, AFTER] = [8, 12];

/** For each text, a function that shortens it to a length. */
export function excerptsOf(texts: readonly string[], mostParts = MOST_PARTS): ((chars: number) => string)[] {
  const telling: Span[][] = texts.map(() => []);
  const common: Span[][] = texts.map(() => []);
  for (const column of columnsOf(texts, mostParts)) {
    for (const [part, peers] of withPeers(column)) {
      const differs = peers.length > 0 || column.length < texts.length;
      (differs ? telling : common)[part.owner]?.push(...spansOf(part, peers));
    }
  }
  const wholes = texts.map((text, owner) => ({ owner, start: 0, text, keyChars: 0 }));
  return withPeers(wholes).map(([{ owner, text }, peers]) => {
    const differing = telling[owner] ?? [];
    // The place where a text leaves those that are most like it tells it from all the others.
    const at = Math.max(0, ...peers.map((peer) => commonStart(text, peer)));
    const decisive = differing.find(([start, end]) => start <= at && at < end);
    const around: Span[] = peers.length > 0 ? [[at - BEFORE, at + AFTER]] : [];
    const spans = [...(decisive ? [decisive] : []), ...around, ...differing, ...(common[owner] ?? [])];
    spans.splice(MOST_SPANS);
    return (chars) => excerpt(texts[owner] ?? '', spans, chars);
  });
}

/** Lines up the parts that have the same key. Columns of rarer keys come first, so a long list cannot crowd them out. */
function columnsOf(texts: readonly string[], mostParts: number): Part[][] {
  const byKey = new Map<string, Part[][]>();
  for (const [owner, text] of texts.entries()) {
    const seen = new Map<string, number>();
    let [start, key, count] = [0, '', 0];
    const endPart = (end: number): void => {
      const columns = byKey.get(key) ?? [];
      const index = seen.get(key) ?? 0;
      byKey.set(key, columns);
      seen.set(key, index + 1);
      (columns[index] ??= []).push({ owner, start, text: text.slice(start, end), keyChars: key.length });
    };
    for (const match of text.matchAll(PART_START)) {
      if (++count * texts.length > mostParts) break;
      endPart(match.index + 1);
      [start, key] = [match.index + 1, match[1] ?? ''];
    }
    endPart(text.length);
  }
  return [...byKey.values()].sort((a, b) => a.length - b.length).flat();
}

/** Each part with a few texts that differ from its own: its neighbours in sorted order, and the two ends. */
function withPeers(parts: readonly Part[]): [Part, string[]][] {
  // The comma or bracket at a part's end says only what comes next.
  const textOf = ({ text }: Part): string => (/[,}]/.test(text.slice(-1)) ? text.slice(0, -1) : text);
  const sorted = [...new Set(parts.map(textOf))].sort();
  const places = new Map(sorted.map((text, place) => [text, place]));
  return parts.map((part) => {
    const place = places.get(textOf(part)) ?? 0;
    const others = [...new Set([place - 1, place + 1, 0, sorted.length - 1])].filter((at) => at !== place);
    return [{ ...part, text: textOf(part) }, others.flatMap((at) => sorted[at] ?? [])];
  });
}

/** What is worth showing of a part: all of a short one, or else its key and where it differs from its peers. */
function spansOf({ start, text, keyChars }: Part, peers: readonly string[]): Span[] {
  if (text.length <= SHORT_PART_CHARS) return [[start, start + text.length]];
  const firsts = new Set(peers.map((peer) => start + commonStart(text, peer)));
  const lasts = new Set(peers.map((peer) => start + text.length - commonEnd(text, peer)));
  return [
    ...[...firsts].map((at): Span => [at - BEFORE, at + AFTER]),
    ...[...lasts].map((at): Span => [at - AFTER, at + 2]),
    [start, start + keyChars + BEFORE],
  ];
}

/** Shows as many of the spans as fit, the first ones first, and spends what is left on their surroundings. */
function excerpt(text: string, spans: readonly Span[], chars: number): string {
  if (text.length <= chars) return text;
  let shown: Span[] = [
    [0, 0],
    [text.length, text.length],
  ];
  for (const span of spans) {
    const more = [...shown, span].sort(([a], [b]) => a - b);
    if (joinSpans(text, more, 0).length <= chars) shown = more;
  }
  let margin = 0;
  for (let step = 2 ** Math.floor(Math.log2(chars)); step >= 1; step /= 2)
    if (joinSpans(text, shown, margin + step).length <= chars) margin += step;
  return joinSpans(text, shown, margin).toWellFormed();
}

function joinSpans(text: string, spans: readonly Span[], margin: number): string {
  let joined = '';
  let done = 0;
  for (const [start, end] of spans) {
    const from = start - margin > done + 1 ? start - margin : done;
    joined += (from > done ? '…' : '') + text.slice(from, Math.max(from, end + margin));
    done = Math.max(done, end + margin);
  }
  return joined;
}

function commonStart(a: string, b: string): number {
  let length = 0;
  while (length < a.length && a.charCodeAt(length) === b.charCodeAt(length)) length++;
  return length;
}

function commonEnd(a: string, b: string): number {
  let length = 0;
  while (length < a.length && a.charCodeAt(a.length - 1 - length) === b.charCodeAt(b.length - 1 - length))
    length++;
  return length;
}
