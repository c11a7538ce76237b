import type { ApiFunction, CatalogFunction, Field, Shape, ValueType } from '../catalog/model';
import { shorten } from '../text/cut-text';
import { luaKey } from '../text/lua-names';
import { reachableShapes, typeText } from './type-text';

const ENUM_MEMBERS = 12;
const SUMMARY_CHARS = 200;

/** One line that shows how to call a function: `orders.find({ customer: string }) -> Order[]`. */
export function signature(fn: CatalogFunction): string {
  if (fn.kind === 'guest') return fn.signature;
  const table = tableParameter(fn);
  const parameters = table
    ? [shapeText(table.shape), ...table.others.map((type) => typeText(type, ENUM_MEMBERS))].join(' | ')
    : fn.parameters.map(fieldText).join(', ');
  return `${fn.name}(${parameters})${fn.returns ? ` -> ${typeText(fn.returns, ENUM_MEMBERS)}` : ''}`;
}

/** The one table that a table-style function takes, with whatever it takes in its place. */
function tableParameter(fn: ApiFunction): { shape: Shape; others: ValueType[] } | undefined {
  const [only, second] = fn.parameters;
  if (only === undefined || second !== undefined) return undefined;
  const members = only.type.kind === 'union' ? only.type.members : [only.type];
  const [table, another] = members.filter((member) => member.kind === 'object');
  if (table === undefined || another !== undefined) return undefined;
  return { shape: table.shape, others: members.filter((member) => member !== table) };
}

function fieldText(field: Field): string {
  return `${luaKey(field.name)}${field.optional ? '?' : ''}: ${typeText(field.type, ENUM_MEMBERS)}`;
}

function shapeText(shape: Shape): string {
  const parts = shape.fields.map(fieldText);
  if (shape.rest) parts.push(`[string]: ${typeText(shape.rest, ENUM_MEMBERS)}`);
  return parts.length === 0 ? '{}' : `{ ${parts.join(', ')} }`;
}

/** The shapes that these signatures name without spelling out. */
export function namedShapes(functions: readonly CatalogFunction[], withResults = true): Shape[] {
  return reachableShapes(
    functions.flatMap((fn) => {
      if (fn.kind === 'guest') return [];
      const inputs = (tableParameter(fn)?.shape.fields ?? fn.parameters).map((field) => field.type);
      return withResults && fn.returns ? [...inputs, fn.returns] : inputs;
    }),
  );
}

/** `Order = { id: integer, total: integer }` */
export function shapeLine(shape: Shape): string {
  return `${shape.name} = ${shapeText(shape)}`;
}

/** A full stop ends a sentence unless it closes a common abbreviation; a blank line ends one too. */
const SENTENCE_END = /(?<!\b(?:e\.g|i\.e|vs|etc|approx|No|[A-Z]\.[A-Z]))[.!?](?=\s|$)|[。！？]|\n\s*\n/u;

/** The first sentence of a description, on one line. */
export function summary(description: string): string {
  const text = description.trim();
  const end = SENTENCE_END.exec(text);
  return shorten(oneLine(end ? text.slice(0, end.index + end[0].length) : text), SUMMARY_CHARS);
}

export function oneLine(text: string): string {
  return text.replace(/[\s\p{Cc}]+/gu, ' ').trim();
}

/** A signature, then a comment with the summary and whatever a caller must be warned of. */
export function signatureLine(fn: CatalogFunction): string {
  const warnings = [
    ...(fn.kind === 'api' && fn.effect !== 'read' ? [`[${fn.effect}]`] : []),
    ...(fn.deprecated === undefined ? [] : ['[deprecated]']),
  ];
  return `${signature(fn)} -- ${[...warnings, summary(fn.description)].join(' ')}`;
}
