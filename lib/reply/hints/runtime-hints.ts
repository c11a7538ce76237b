import type { Catalog } from '../../catalog/model';
import { similarFunctions } from '../../reference/lookup';
import { didYouMean } from '../../text/did-you-mean';
import { foreignNameAdvice } from './foreign-names';
import type { SourceLine } from './source-line';

/** When Lua's message matches the first pattern and the line matches the second. */
const HINTS: readonly (readonly [message: RegExp, code: RegExp, advice: string])[] = [
  [/\bnil\b/, /\[\s*0\s*\]|\bfor\s+\w+\s*=\s*0\s*,/, 'Lists start at 1: the first item is list[1].'],
  [/\bnil\b/, /\[\s*-\s*1\s*\]/, 'The last item of a list is list[#list].'],
  [/\bnil\b|must be a number/, /\.length\b/, 'The length of a list or string is #x.'],
  [/arithmetic on a string/, /\+/, 'Join strings with .., as in: "a" .. b'],
  [/arithmetic on a string/, /%/, 'Format text with string.format("%d items", count).'],
  [
    /attempt to call a table/,
    /\bfor\b.*\bin\b/,
    'Loop over a list with ipairs(list), or over keys with pairs(t).',
  ],
  [
    /attempt to index a number/,
    /\w\.\w/,
    'In a loop, the first variable is the index: for _, item in ipairs(list) do',
  ],
  [/concatenate a table/, /./, 'Turn a table into text with json.encode(t) or table.concat(list, ", ").'],
  [
    /concatenate a (?:nil|boolean)/,
    /./,
    'Wrap a value that may not be text in tostring(), or give a default: (x or "")',
  ],
  [/'format' \(number has no integer/, /./, '%d takes whole numbers. Use %.0f, %.2f or math.floor(x).'],
  [/compare (?:number with string|string with number)/, /./, 'Convert the string with tonumber(x) first.'],
  [
    /compare two table values/,
    /\bsort\b/,
    'Give a comparator: table.sort(list, function(a, b) return a.x < b.x end)',
  ],
  [
    /'for iterator' \(table expected, got nil/,
    /./,
    'The table is nil. If it can be absent, loop over (t or {}).',
  ],
  [/invalid order function/, /./, 'A comparator must use < or >, never <= or >=.'],
  [/stack overflow/, /./, 'The recursion is too deep: give it an end, or use a loop.'],
  [
    /\(string expected, got (?:no value|nil)\)/,
    /\w(?<!string|utf8)\.(?:upper|lower|len|match|gsub)\(/,
    'Call a string method with a colon: s:upper()',
  ],
  [
    /nil value \(field '/,
    /./,
    'A field that is null or absent is nil: test it first, or check its name with print(t).',
  ],
];

/** Advice on a Lua error that a script from another language's habits, or a slip, would cause. */
export function runtimeHint(message: string, line: SourceLine, catalog: Catalog): string | undefined {
  return (
    missingNameHint(message, line, catalog) ??
    HINTS.find(([inMessage, inCode]) => inMessage.test(message) && inCode.test(line.code))?.[2]
  );
}

/** Where the check before the start could not be sure, a missing function shows up as a nil here. */
function missingNameHint(message: string, line: SourceLine, catalog: Catalog): string | undefined {
  const [, action, role, name] = /attempt to (\w+).* a nil value \((\w+) '(\w{1,100})'\)/.exec(message) ?? [];
  if (name === undefined || (role !== 'global' && action !== 'call')) return undefined;
  const written = new RegExp(role === 'global' ? `\\b${name}(?:\\.\\w+)?` : `\\w+[.:]${name}\\b`).exec(
    line.code,
  );
  const full = written?.[0].replace(':', '.') ?? name;
  const ownsNamespace = catalog.services.some(({ namespace }) => full.startsWith(`${namespace}.`));
  // A variable that happens to be called count or list is not a function from elsewhere.
  const isForeign = !ownsNamespace && (action === 'call' || line.code.includes(`${full}(`));
  const advice = isForeign ? (foreignNameAdvice(full) ?? foreignNameAdvice(name)) : undefined;
  const [similar] = action === 'call' || full !== name ? similarFunctions(catalog, full) : [];
  if (advice !== undefined) return advice;
  if (similar !== undefined) return didYouMean(similar);
  return role === 'global' ? `${name} is not defined here. No variable outlives its script.` : undefined;
}
