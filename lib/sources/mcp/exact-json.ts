const QUOTE = 0x22;
const BACKSLASH = 0x5c;

/** Puts quotes around each integer that a double would round, since such integers cross as strings. */
export function quoteLongIntegers(json: string): string {
  if (!/\d{16}/.test(json)) return json;
  const tokens = /"|-?\d[\d.eE+-]*/g;
  const pieces: string[] = [];
  let copied = 0;
  for (let match; (match = tokens.exec(json));) {
    const [token] = match;
    if (token === '"') {
      tokens.lastIndex = endOfString(json, tokens.lastIndex);
    } else if (/^-?[1-9]\d{15,}$/.test(token) && !Number.isSafeInteger(Number(token))) {
      pieces.push(json.slice(copied, match.index), `"${token}"`);
      copied = tokens.lastIndex;
    }
  }
  return pieces.join('') + json.slice(copied);
}

/** A regular expression for a whole string overflows the stack on a long one. */
function endOfString(json: string, start: number): number {
  let at = start;
  while (at < json.length && json.charCodeAt(at) !== QUOTE) at += json.charCodeAt(at) === BACKSLASH ? 2 : 1;
  return at + 1;
}

/** The object or list that a text holds. Absent if the text is anything else, or cannot become one exactly. */
export function tableIn(text: string): object | undefined {
  const json = text.trim();
  if (!/^[[{]/.test(json)) return undefined;
  try {
    // Quoting could make JSON of what is not, such as a key that is a bare number.
    const table = JSON.parse(
      json,
      /\d[eE]\+?\d{3}|\d{300}/.test(json) ? refuseInfinity : undefined,
    ) as object;
    const exact = quoteLongIntegers(json);
    return exact === json ? table : (JSON.parse(exact) as object);
  } catch {
    return undefined;
  }
}

function refuseInfinity(_key: string, value: unknown): unknown {
  if (value === Infinity || value === -Infinity) throw new RangeError('The number is too large.');
  return value;
}
