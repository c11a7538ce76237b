// What is kept of writes beyond their records, so that a reply can show what sets each apart.
import { detached } from '../text/cut-text';
import { excerptsOf } from './excerpts';

/** The lengths at which a call's arguments and its result are listed, apart from the record's own. */
export const DETAIL_CHARS = [120, 60, 45, 30];

const WHOLE_CHARS = 32_000;
const BRIEF_CHARS = 1500;
/** Texts are kept whole until there is this much of them. */
const MOST_CHARS = 500_000;
const MOST_SERIES = 16;
/** Keeps a comparison quick, since one is made during each later call. */
const COMPARED_PARTS = 1500;

/** Some JSON, or only its excerpts by their lengths. */
export type KeptText = string | ReadonlyMap<number, string>;

/** The texts of one evaluation. A series is the arguments, or the results, of one function. */
export class KeptTexts {
  private chars = 0;
  private readonly series = new Map<string, { readonly first: string; latest?: string }>();

  /** Once the room is used up, a text is reduced at once to where it differs from the first and the previous. */
  keep(name: string, recordChars: number, summary: (chars: number) => string): KeptText {
    const hasRoom = this.chars < MOST_CHARS;
    const earlier = this.series.get(name);
    const canCompare = earlier !== undefined || this.series.size < MOST_SERIES;
    const text = detached(summary(hasRoom || canCompare ? WHOLE_CHARS : BRIEF_CHARS));
    if (canCompare) this.series.set(name, earlier ? { first: earlier.first, latest: text } : { first: text });
    // The second is kept as well, or the first would have nothing to differ from.
    if (hasRoom || earlier?.latest === undefined) {
      this.chars += text.length;
      return text;
    }
    const [excerpt] = excerptsOf([text, earlier.first, earlier.latest], COMPARED_PARTS);
    return new Map([recordChars, ...DETAIL_CHARS].map((chars) => [chars, detached(excerpt?.(chars) ?? '')]));
  }
}
