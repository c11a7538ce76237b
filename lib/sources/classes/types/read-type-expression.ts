import { complain, type Site } from '../../../catalog/definition-error';
import type { Shape, ValueType } from '../../../catalog/model';
import { alternativesOf, itemOf, orNull, tagsOf } from '../../../catalog/value-types';
import type { TypeMarker } from '../../../decorators/type-expression';
import type { DtoClass } from '../bindings';
import { hasOwnJson } from './dto-members';
import { enumType } from './enum-type';
import { UnreadableType } from './unreadable-type';

/** The literal values that `@Type`'s discriminator gives to one class. */
export interface Tag {
  readonly property: string;
  readonly values: readonly string[];
  readonly kept: boolean;
}

/** Hands out shapes before their fields are known, which is what lets a class refer to itself. */
export interface ShapeSource {
  shapeOf(dto: DtoClass, usedAt: Site, tag?: Tag): Shape;
  /** Runs `step` once every shape has its fields. */
  afterwards(step: () => void): void;
}

/** By name, because a test runner's realm has a `Date` and a `Buffer` of its own. */
const SCALARS = new Map<string, ValueType>([
  ['String', { kind: 'string' }],
  ['Number', { kind: 'number' }],
  ['Boolean', { kind: 'boolean' }],
  ['BigInt', { kind: 'bigint' }],
  ['Date', { kind: 'date' }],
  ['Buffer', { kind: 'bytes' }],
  ['Uint8Array', { kind: 'bytes' }],
]);

const FIXES = new Map([
  ['Object', 'Use a DTO class, mapOf(...) or Json.'],
  ['Array', 'Write a list with the type of its items, as in [String].'],
  ['Set', 'Write a list with the type of its items, as in [String].'],
  ['Map', 'Write a map with the type of its values, as in mapOf(String).'],
  ['Promise', 'Give the type of what it resolves to.'],
  ['Function', 'A function cannot cross to Lua.'],
  ['Symbol', 'A symbol cannot cross to Lua.'],
]);

const builtInNames = new WeakMap<object, string | undefined>();

/** The name of a class that JavaScript provides, if `type` is one that matters here. */
export function builtInName(type: unknown): string | undefined {
  if (typeof type !== 'function') return undefined;
  if (!builtInNames.has(type)) {
    const isBuiltIn = (SCALARS.has(type.name) || FIXES.has(type.name)) && !isClassSyntax(type);
    builtInNames.set(type, isBuiltIn ? type.name : undefined);
  }
  return builtInNames.get(type);
}

function isClassSyntax(type: object): boolean {
  return /^class\b/.test(Function.prototype.toString.call(type));
}

export function callThunk(thunk: unknown): unknown {
  if (typeof thunk !== 'function' || (thunk.prototype && (builtInName(thunk) || isClassSyntax(thunk)))) {
    throw new UnreadableType('gives a type directly. Wrap it in a function, as in () => [Order].');
  }
  try {
    return (thunk as () => unknown)();
  } catch (error) {
    throw new UnreadableType(
      `has a type thunk that threw "${String(error)}". Define the type before the server is constructed.`,
    );
  }
}

export function isMarker(expression: unknown): expression is TypeMarker<unknown> {
  return (
    typeof expression === 'object' &&
    expression !== null &&
    'marker' in expression &&
    'operands' in expression
  );
}

export function readTypeExpression(expression: unknown, site: Site, shapes: ShapeSource): ValueType {
  const read = (inner: unknown): ValueType => readTypeExpression(inner, site, shapes);
  if (Array.isArray(expression)) {
    if (expression.length === 1) return { kind: 'list', item: read(expression[0]) };
    throw new UnreadableType(
      `has a list type with ${expression.length} item types. Give one, as in [String] or [unionOf(String, Int)].`,
    );
  }
  if (typeof expression === 'function' && expression.prototype !== undefined) {
    const name = builtInName(expression);
    if (name === undefined && hasOwnJson(expression)) return ownJsonType(expression.name);
    if (name === undefined) return { kind: 'object', shape: shapes.shapeOf(expression as DtoClass, site) };
    const scalar = SCALARS.get(name);
    if (scalar === undefined) throw new UnreadableType(`has the type ${name}. ${FIXES.get(name)}`);
    return scalar;
  }
  if (!isMarker(expression)) throw new UnreadableType(notAType(expression));
  const { operands } = expression;
  switch (expression.marker) {
    case 'int':
      return { kind: 'integer' };
    case 'json':
      return { kind: 'json' };
    case 'nothing':
      throw new UnreadableType('uses Nothing, which can only be the whole result of a function.');
    case 'map':
      return { kind: 'map', value: read(operands[0]) };
    case 'nullable':
      return orNull(read(operands[0]));
    case 'enum':
      return enumType(operands.length === 1 && typeof operands[0] === 'object' ? operands[0] : operands);
    case 'union':
      return unionType(operands.map(read), site, shapes);
  }
}

const ownJsonClasses = new WeakMap<ValueType, string>();

function ownJsonType(name: string): ValueType {
  const type = { kind: 'json' } as const;
  ownJsonClasses.set(type, name);
  return type;
}

/** The class with a JSON form of its own that a type, or its items, stand for. */
export function ownJsonClassIn(type: ValueType | undefined): string | undefined {
  return type && (ownJsonClasses.get(type) ?? ownJsonClassIn(itemOf(type)));
}

function notAType(expression: unknown): string {
  if (expression === undefined) {
    return 'has a type that is undefined. Check that the thunk returns it, and look for a circular import.';
  }
  return typeof expression === 'object' && expression !== null
    ? 'has a type that is a plain object. For an enum write enumOf(TheEnum); for fields use a DTO class.'
    : 'has a type thunk that returns no type. Return a class, Int, Json, [Item], mapOf, enumOf or unionOf.';
}

function unionType(given: readonly ValueType[], site: Site, shapes: ShapeSource): ValueType {
  const all = given.flatMap(alternativesOf);
  const count = (...kinds: ValueType['kind'][]): number =>
    all.filter(({ kind }) => kinds.includes(kind)).length;
  const objects = all.filter(({ kind }) => kind === 'object');
  if (all.length === 0) throw new UnreadableType('has a union without members. Give at least two.');
  if (count('json') > 0)
    throw new UnreadableType('has a union with Json, which covers the rest. Use Json alone.');
  if (count('list') > 1) throw new UnreadableType('has a union of several lists. Write [unionOf(A, B)].');
  if (count('map') + Math.min(objects.length, 1) > 1) {
    throw new UnreadableType('has a union of a map and another table, which look alike in Lua. Keep one.');
  }
  if (count('string', 'date', 'bytes', 'bigint') > 1) {
    throw new UnreadableType(
      'has a union of several of String, Date, Buffer and BigInt, which are all strings in Lua. Keep one.',
    );
  }
  const others = all.filter(({ kind }) => kind !== 'object');
  const members = objects.length > 1 ? [...others, discriminated(objects, site, shapes)] : all;
  const type: ValueType = members.length === 1 && members[0] ? members[0] : { kind: 'union', members };
  return given.some(({ kind }) => kind === 'nullable') ? orNull(type) : type;
}

/** A union of DTOs. Unless it is named, the discriminator is the first field that tells them all apart. */
export function discriminated(
  members: ValueType[],
  site: Site,
  shapes: ShapeSource,
  named?: string,
): ValueType {
  const union = { kind: 'union' as const, members, discriminator: named };
  const memberShapes = members.flatMap((member) => (member.kind === 'object' ? [member.shape] : []));
  const tellsApart = (name: string): boolean => {
    const tags = members.map((member) => tagsOf(member, name));
    return tags.every((values) => values.length > 0) && new Set(tags.flat()).size === tags.flat().length;
  };
  shapes.afterwards(() => {
    const candidates =
      named === undefined ? (memberShapes[0]?.fields ?? []).map(({ name }) => name) : [named];
    union.discriminator = candidates.find(tellsApart);
    if (union.discriminator === undefined) {
      complain(
        site,
        `has a union of ${memberShapes.map(({ name }) => name).join(', ')} that no field tells apart. ` +
          "Give each class the same field with its own value, as in @Equals('card') kind!: 'card'.",
      );
    }
    // An initialiser cannot supply the field that decides which class to build.
    for (const field of memberShapes.flatMap((shape) => shape.fields)) {
      if (field.name === union.discriminator) Object.assign(field, { optional: false, default: undefined });
    }
  });
  return union;
}
