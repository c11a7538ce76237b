import type { CatalogFunction, Shape, ValueType } from '../catalog/model';
import { luaString } from '../text/lua-names';

/** Types that are plain strings in Lua, under names that tell a reader what the string holds. */
export const STRING_ALIASES = {
  date: { name: 'iso_date', meaning: 'An ISO 8601 date and time, such as "2024-05-17T09:30:00Z".' },
  bytes: { name: 'bytes', meaning: 'A string of raw bytes.' },
  bigint: { name: 'integer_string', meaning: 'An integer of any size, as decimal digits in a string.' },
} as const;

/** A type in luadoc's notation. An enum shows at most `enumMembers` of its members. */
export function typeText(type: ValueType, enumMembers = Infinity): string {
  return alternatives(type, 'nil', enumMembers).join('|');
}

/** `nullName` is what null looks like in this position: it is nil everywhere but in a list. */
function alternatives(type: ValueType, nullName: string, enumMembers: number): string[] {
  switch (type.kind) {
    case 'string':
    case 'integer':
    case 'number':
    case 'boolean':
      return [type.kind];
    case 'date':
    case 'bytes':
    case 'bigint':
      return [STRING_ALIASES[type.kind].name];
    case 'json':
      return ['any'];
    case 'enum': {
      const shown = type.values.slice(0, enumMembers).map(literal);
      return shown.length < type.values.length ? [...shown, '...'] : shown;
    }
    case 'list': {
      const item = alternatives(type.item, 'json.null', enumMembers);
      return [item.length === 1 && type.item.kind !== 'enum' ? `${item[0]}[]` : `(${item.join('|')})[]`];
    }
    case 'map':
      return [`table<string, ${typeText(type.value, enumMembers)}>`];
    case 'object':
      return [type.shape.name];
    case 'union':
      return [...new Set(type.members.flatMap((member) => alternatives(member, nullName, enumMembers)))];
    case 'nullable':
      return [...new Set([...alternatives(type.type, nullName, enumMembers), nullName])];
  }
}

function literal(value: string | number | boolean): string {
  return typeof value === 'string' ? luaString(value) : String(value);
}

/** The types that a function's parameters and result mention directly. */
export function rootTypes(fn: CatalogFunction): ValueType[] {
  if (fn.kind === 'guest') return [];
  return [...fn.parameters.map((parameter) => parameter.type), ...(fn.returns ? [fn.returns] : [])];
}

/** Every type that `roots` lead to, themselves included, nearest first. A shape is entered once. */
export function reachableTypes(roots: readonly ValueType[]): ValueType[] {
  const found = [...roots];
  const entered = new Set<Shape>();
  for (const type of found) {
    if (type.kind === 'list') found.push(type.item);
    else if (type.kind === 'map') found.push(type.value);
    else if (type.kind === 'nullable') found.push(type.type);
    else if (type.kind === 'union') found.push(...type.members);
    else if (type.kind === 'object' && !entered.has(type.shape)) {
      entered.add(type.shape);
      found.push(...type.shape.fields.map((field) => field.type));
      if (type.shape.rest) found.push(type.shape.rest);
    }
  }
  return found;
}

export function reachableShapes(roots: readonly ValueType[]): Shape[] {
  return [...new Set(reachableTypes(roots).flatMap((type) => (type.kind === 'object' ? [type.shape] : [])))];
}
