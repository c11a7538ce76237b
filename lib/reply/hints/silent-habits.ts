import { blankOut, lineAt } from './source-line';

const SUSPECT = /\b(?:await|True|False|None|null|undefined)\b/;
const USE = /(?<![\w.:])(?:await(?=[ \t]+\w)|True|False|None|null|undefined)\b/g;

const LUA_WAY: Readonly<Record<string, string>> = {
  await: 'API calls return their result directly: leave out await.',
  True: 'Write true.',
  False: 'Write false.',
};
const FOR_NOTHING = 'Write nil, or json.null to send a null.';

/**
 * Some words of other languages are valid Lua, as globals that hold nil, so no error points to them.
 * The script is run as written; this is the warning that goes with its reply.
 */
export function silentHabitNote(script: string): string | undefined {
  if (!SUSPECT.test(script)) return undefined;
  const code = blankOut(script);
  const seen = new Set<string>();
  for (const { 0: word, index } of code.matchAll(USE)) {
    if (seen.has(word)) continue;
    seen.add(word);
    const definition = new RegExp(
      `\\b(?:local|for|function)\\b[^=)\\n]{0,200}\\b${word}\\b|\\b${word}\\s*=(?!=)`,
    );
    if (definition.test(code)) continue;
    return `Note: line ${lineAt(code, index)}: ${word} is not a Lua word, so it was nil. ${LUA_WAY[word] ?? FOR_NOTHING}`;
  }
  return undefined;
}

/** For a script that showed a nil, and has one of the expressions that give nil where other languages do not. */
export function nilNote(script: string): string | undefined {
  const code = blankOut(script);
  const match = /\.length\b(?!\s*=(?!=))|\[0\](?!\s*=(?!=))/.exec(code);
  if (match === null) return undefined;
  const way =
    match[0] === '[0]' ? 'Lists start at 1, so list[0] is nil.' : 'A list has no .length: write #list.';
  return `Note: line ${lineAt(code, match.index)}: ${way}`;
}
