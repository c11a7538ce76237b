import type { ApiFunction, CatalogFunction, Field, GuestFunction, Shape } from '../catalog/model';
import { luaKey, luaLiteral, luaString } from '../text/lua-names';
import { oneLine } from './signature';
import { reachableShapes, reachableTypes, rootTypes, STRING_ALIASES, typeText } from './type-text';

export const EFFECT_TEXT = {
  read: 'read (changes nothing)',
  write: 'write',
  destructive: 'destructive (needs approval)',
} as const;

/** After `@field`, the language server takes these words for a visibility. */
const VISIBILITIES = new Set(['private', 'protected', 'public', 'package']);

/** Luadoc of the functions, followed by every class and alias that they use. */
export function luadoc(functions: readonly CatalogFunction[]): string {
  const roots = functions.flatMap(rootTypes);
  const kinds = new Set<string>(reachableTypes(roots).map((type) => type.kind));
  const aliases = Object.entries(STRING_ALIASES)
    .filter(([kind]) => kinds.has(kind))
    .map(([, alias]) => [...comment(alias.meaning), `---@alias ${alias.name} string`]);
  return [
    ...functions.map((fn) => (fn.kind === 'api' ? functionLines(fn) : guestLines(fn))),
    ...reachableShapes(roots).map(classLines),
    ...aliases,
  ]
    .map((lines) => lines.join('\n'))
    .join('\n\n');
}

/** Free text as comment lines, none of which can be taken for an annotation or for code. */
export function comment(text: string): string[] {
  if (text.trim() === '') return [];
  return text
    .trim()
    .split(/\r\n|[\n\r\v\f\u0085\u2028\u2029]/)
    .map((line) => `---${line.replace(/[^\P{Cc}\t]/gu, ' ').replace(/^([\s-]*)([@|])/, '$1\\$2')}`.trimEnd());
}

function functionLines(fn: ApiFunction): string[] {
  return [
    ...comment(fn.description),
    '---',
    `---Effect: ${EFFECT_TEXT[fn.effect]}`,
    ...fn.examples.flatMap((example) => ['---', '---Example:', ...comment(fenced(example))]),
    ...(fn.deprecated === undefined ? [] : [`---@deprecated ${oneLine(fn.deprecated)}`.trimEnd()]),
    ...fn.parameters.map((parameter) => annotation('param', parameter.name, parameter)),
    ...(fn.returns ? [`---@return ${typeText(fn.returns)}`] : []),
    `function ${fn.name}(${fn.parameters.map((parameter) => parameter.name).join(', ')}) end`,
  ];
}

/** The author's own luadoc stands as written; the description and the declaration are added if absent. */
function guestLines(fn: GuestFunction): string[] {
  const own = fn.luadoc.trim() === '' ? [] : fn.luadoc.trim().split(/\s*\n\s*/);
  const described = oneLine(fn.luadoc.replace(/^\s*---/gm, '')).includes(oneLine(fn.description));
  const names = own.flatMap((line) => /^---\s*@param\s+([\w.]+)/.exec(line)?.[1] ?? []);
  const declared = own.some((line) => line.startsWith('function '));
  return [
    ...(described ? [] : comment(fn.description)),
    ...(own.length > 0 ? own : ['---', ...comment(`Usage: ${fn.signature}`)]),
    ...(declared ? [] : [`function ${fn.name}(${own.length > 0 ? names.join(', ') : '...'}) end`]),
  ];
}

function classLines(shape: Shape): string[] {
  const key = (name: string): string => (VISIBILITIES.has(name) ? `[${luaString(name)}]` : luaKey(name));
  return [
    ...comment(shape.description),
    `---@class ${shape.name}`,
    ...shape.fields.map((field) => annotation('field', key(field.name), field)),
    ...(shape.rest ? [`---@field [string] ${typeText(shape.rest)}`] : []),
  ];
}

/** The `#` keeps a description from being read as more of the type. */
function annotation(tag: 'param' | 'field', name: string, field: Field): string {
  const text = fieldNotes(field);
  return `---@${tag} ${name}${field.optional ? '?' : ''} ${typeText(field.type)}${text && ` # ${text}`}`;
}

/** A field's description, constraints, default and deprecation, on one line. */
export function fieldNotes(field: Field): string {
  const facts = [...field.constraints];
  if (field.default !== undefined) facts.push(`default ${luaLiteral(field.default)}`);
  const parts = [
    oneLine(field.description),
    // Spaces in a pattern or a default matter, so only what would end the line is replaced.
    facts.length > 0 ? `(${facts.join('; ').replace(/[\p{Cc}\u2028\u2029]/gu, ' ')})` : '',
    field.deprecated === undefined ? '' : oneLine(`Deprecated. ${field.deprecated}`),
  ];
  return parts.filter((part) => part !== '').join(' ');
}

/** Backticks that can enclose a text in Markdown: more than any run of them inside it. */
export function backticksAround(text: string): string {
  return '`'.repeat(1 + Math.max(0, ...(text.match(/`+/g) ?? []).map((run) => run.length)));
}

/** A Markdown code block. */
export function fenced(code: string, language = 'lua'): string {
  const fence = backticksAround(code).padEnd(3, '`');
  return `${fence}${language}\n${code.trim()}\n${fence}`;
}
