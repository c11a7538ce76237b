import type { ObservedShape } from '../catalog/model';
import { luaKey } from '../text/lua-names';

const DEEPEST = 8;

/** A shape in luadoc's notation, as deep as fits in about `chars`. Past that a table is just `table`. */
export function observedText(shape: ObservedShape, chars: number): string {
  for (let depth = DEEPEST; depth > 0; depth--) {
    const text = alternatives(shape, 'nil', depth, Infinity).join('|');
    if (text.length <= chars) return text;
  }
  return alternatives(shape, 'nil', 1, chars).join('|');
}

/** `nullName` is what null looks like in this position. `depth` counts records. */
function alternatives(shape: ObservedShape, nullName: string, depth: number, chars: number): string[] {
  const { types, item } = shape;
  const items = item && alternatives(item, 'json.null', depth, chars);
  const all = new Set([
    ...(items ? [items.length === 1 ? `${items[0]}[]` : `(${items.join('|')})[]`] : []),
    ...(shape.fields ? [tableText(shape, depth, chars)] : []),
    ...types.filter((type) => type !== 'nil' && !(type === 'integer' && types.includes('number'))),
    ...(types.includes('nil') && nullName ? [nullName] : []),
  ]);
  return all.size === 0 || all.has('any') ? ['any'] : [...all];
}

function tableText({ fields = [], rest }: ObservedShape, depth: number, chars: number): string {
  const inner = (shape: ObservedShape, levels = depth - 1): string =>
    alternatives(shape, '', levels, chars).join('|');
  if (fields.length === 0) return rest ? `table<string, ${inner(rest, depth)}>` : 'table';
  if (depth === 0) return 'table';
  let room = chars;
  const parts = fields
    .map(([key, field]) => `${luaKey(key)}${field.types.includes('nil') ? '?' : ''}: ${inner(field)}`)
    .filter((part) => (room -= part.length + 2) >= 0);
  if (parts.length < fields.length) parts.push('...');
  if (rest) parts.push(`[string]: ${inner(rest)}`);
  return `{ ${parts.join(', ')} }`;
}
