/** What a regular expression gets through in about a millisecond. */
const QUICK_STEPS = 400_000;
const MOST_LOOPS = 20;

/** An escape, a class, a group's opening, a quantifier or one character. */
const TOKEN =
  /\\u\{\w+\}|\\[^]|\[(?:\\[^]|[^\]\\])*\]|\((?:\?(?:<?[=!]|<[^>]*>|[a-z-]*:))?|(?:[*+?]|\{\d+(?:,\d*)?\})\??|[^]/g;

/** A text can be matched in at most `ways` ways for each way to share its characters among the `loops`. */
interface Cost {
  ways: number;
  loops: number;
}

const PLAIN: Cost = { ways: 1, loops: 0 };

/**
 * The length up to which no text can make the expression backtrack for long, or -1. It errs on the low side:
 * a longer text is only matched under a time limit, which costs more than most matches do.
 */
export function longestQuickText({ source, flags }: RegExp): number {
  // The v flag nests classes, and a back reference compares whole strings.
  if (flags.includes('v') || /\\[1-9k]/.test(source)) return -1;
  const { ways, loops } = costOfGroup(source.match(TOKEN)?.reverse() ?? [], flags);
  const isAnchored = source.startsWith('^') && !source.includes('|') && !flags.includes('m');
  if (loops > MOST_LOOPS) return -1;
  // Each way takes up to n steps, at each place where a match can start. That makes `ways * (n + d) ** d / d!`.
  const degree = loops + (isAnchored ? 1 : 2);
  let steps = QUICK_STEPS / ways;
  for (let factor = 2; factor <= degree; factor++) steps *= factor;
  return Math.max(-1, Math.floor(steps ** (1 / degree)) - degree);
}

/** Takes the tokens of one group from the end of the list. */
function costOfGroup(tokens: string[], flags: string): Cost {
  const total = { ways: 0, loops: 0 };
  let branch = PLAIN;
  for (;;) {
    const token = tokens.pop();
    if (token === undefined || token === ')' || token === '|') {
      total.ways += branch.ways;
      total.loops = Math.max(total.loops, branch.loops);
      if (token !== '|') return total;
      branch = PLAIN;
      continue;
    }
    const isGroup = token.startsWith('(');
    const isSeparated = isGroup && isSeparatedRun(tokens.slice(-4).reverse(), flags);
    const { ways, loops } = repeated(isGroup ? costOfGroup(tokens, flags) : PLAIN, tokens, isSeparated);
    branch = { ways: branch.ways * ways, loops: branch.loops + loops };
  }
}

/** Applies the quantifier that comes next, if one does. */
function repeated(once: Cost, tokens: string[], isSeparated: boolean): Cost {
  const [, sign, least, comma, most] = /^(?:([*+?])|\{(\d+)(,?)(\d*)\})/.exec(tokens.at(-1) ?? '') ?? [];
  if (sign === undefined && least === undefined) return once;
  tokens.pop();
  const times = sign === '?' ? 1 : sign || (comma && !most) ? Infinity : Number(most || least);
  const counts = times - Number(least ?? 0) + 1;
  const isCertain = once.ways === 1 && once.loops === 0;
  if (isCertain) return counts > 16 ? { ways: 1, loops: 1 } : { ways: counts, loops: 0 };
  if (times !== Infinity) return { ways: counts * once.ways ** times, loops: once.loops * times };
  return { ways: isSeparated ? 1 : Infinity, loops: 1 };
}

/** Whether a group is like `(-[a-z]+)` or `(\w+\.)`, whose repeats can divide a text in only one way. */
function isSeparatedRun(
  [first = '', second = '', third = '', end]: readonly string[],
  flags: string,
): boolean {
  const [separator, run, quantifier] = second === '+' ? [third, first, second] : [first, second, third];
  const isSimple = /^(?:[-_,:;/ ]|\\[-./])$/.test(separator) && /^(?:\[.+|\\[dw])$/.test(run);
  if (!isSimple || quantifier !== '+' || end !== ')') return false;
  return !new RegExp(run, flags).test(separator.slice(-1));
}
