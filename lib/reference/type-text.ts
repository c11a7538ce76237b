import type { Catalog, Field, Shape, ValueType } from '../catalog/model';
import { nameIn } from '../catalog/shape-names';
import { luaString } from '../text/lua-names';

/** Types that are plain strings in Lua, under names that tell a reader what the string holds. */
export const STRING_ALIASES = {
  date: { name: 'iso_date', meaning: 'An ISO 8601 date and time, such as "2024-05-17T09:30:00Z".' },
  bytes: { name: 'bytes', meaning: 'A string of raw bytes.' },
  bigint: { name: 'integer_string', meaning: 'An integer of any size, as decimal digits in a string.' },
} as const;

/** What the text of a type depends on. */
export interface Notation {
  /** What the reader can see, which settles the names of classes. */
  readonly catalog: Catalog;
  /** Set for what a script sends. */
  readonly isSent?: boolean;
  /** The most members that an enum shows. */
  readonly enumMembers?: number;
}

/** A type in luadoc's notation. */
export function typeText(type: ValueType, notation: Notation): string {
  return alternatives(type, 'nil', notation).join('|');
}

/** The type of a key that may be absent. A script that sends nil there leaves it out, which is not null. */
export function optionalTypeText(type: ValueType, notation: Notation): string {
  return alternatives(type, notation.isSent ? 'json.null' : 'nil', notation).join('|');
}

export function fieldTypeText({ type, optional, only }: Field, notation: Notation): string {
  return optional && only !== 'out' ? optionalTypeText(type, notation) : typeText(type, notation);
}

/** `nullName` is what null looks like in this position. */
function alternatives(type: ValueType, nullName: string, notation: Notation): string[] {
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
      const shown = type.values.slice(0, notation.enumMembers).map(literal);
      return shown.length < type.values.length ? [...shown, '...'] : shown;
    }
    case 'list': {
      const item = alternatives(type.item, 'json.null', notation);
      return [item.length === 1 && type.item.kind !== 'enum' ? `${item[0]}[]` : `(${item.join('|')})[]`];
    }
    case 'map':
      return [`table<string, ${optionalTypeText(type.value, notation)}>`];
    case 'object':
      return [nameIn(notation.catalog, type.shape)];
    case 'union':
      return [...new Set(type.members.flatMap((member) => alternatives(member, nullName, notation)))];
    case 'nullable':
      return [...new Set([...alternatives(type.type, nullName, notation), nullName])];
  }
}

function literal(value: string | number | boolean): string {
  return typeof value === 'string' ? luaString(value) : String(value);
}

export function fieldTypes({ fields, rest }: Shape): ValueType[] {
  return fields.map((field) => field.type).concat(rest ?? []);
}

/**
 * Every type that `roots` lead to, themselves included, nearest first. A shape comes once, and is entered if
 * `enters` says so. The walk goes only as far as it is read.
 */
export function* reachableTypes(
  roots: readonly ValueType[],
  enters: (shape: Shape) => boolean = () => true,
): Generator<ValueType> {
  const found = new Set(roots);
  const met = new Set<Shape>();
  for (const type of found) {
    if (type.kind === 'object' && met.has(type.shape)) continue;
    yield type;
    if (type.kind === 'list') found.add(type.item);
    else if (type.kind === 'map') found.add(type.value);
    else if (type.kind === 'nullable') found.add(type.type);
    else if (type.kind === 'union') for (const member of type.members) found.add(member);
    else if (type.kind === 'object') {
      met.add(type.shape);
      if (enters(type.shape)) for (const inner of fieldTypes(type.shape)) found.add(inner);
    }
  }
}

export function* reachableShapes(
  roots: readonly ValueType[],
  enters?: (shape: Shape) => boolean,
): Generator<Shape> {
  for (const type of reachableTypes(roots, enters)) if (type.kind === 'object') yield type.shape;
}
