import { DefinitionError, Doc, LuaFunction, LuaServer, LuaService, Nothing, Param } from 'yith';
import { assembleCatalog } from '../../lib/catalog/assemble-catalog';
import { reflectServices } from '../../lib/sources/build-catalog';

export function catalogOf(...services): any {
  const { catalog, problems } = assembleCatalog(reflectServices(services), []);
  expect(problems).toEqual([]);
  return catalog;
}

/** The start-up error's lines, each a place and its message. */
export function problemsOf(services, options = {}): string[] {
  try {
    new LuaServer({ name: 'test', version: '1.0.0', services: [services].flat(), ...options });
    return [];
  } catch (error) {
    if (!(error instanceof DefinitionError)) throw error;
    return error.problems.map(({ place, message }) => `${place} ${message}`);
  }
}

export function serviceOf({ takes = String as any, returns = Nothing as any }) {
  class Api extends LuaService {
    @LuaFunction({ returns: () => returns }) @Doc('Do it.') run(@Param('q', { type: () => takes }) _q: any) {}
  }
  return new Api();
}

/** The fields of a class that is used in arguments, by name. */
export function fieldsOf(dto): any {
  const { shape } = catalogOf(serviceOf({ takes: dto })).functions.get('run').parameters[0].type;
  return Object.fromEntries(shape.fields.map((field) => [field.name, field]));
}

export function typeText(type): string {
  if (type.kind === 'enum') return type.values.map((value) => JSON.stringify(value)).join('|');
  if (type.kind === 'list') return `[${typeText(type.item)}]`;
  if (type.kind === 'map') return `{${typeText(type.value)}}`;
  if (type.kind === 'nullable') return `${typeText(type.type)}|null`;
  if (type.kind === 'union') return type.members.map(typeText).join('|');
  return type.kind === 'object' ? type.shape.name : type.kind;
}

/** Each field as `name?: type`. */
export function signaturesOf(dto): string[] {
  return Object.values<any>(fieldsOf(dto)).map(
    (f) => `${f.name}${f.optional ? '?' : ''}: ${typeText(f.type)}`,
  );
}
