import { complain } from '../../../catalog/definition-error';
import type { Field, ValueType } from '../../../catalog/model';
import { itemOf, orNull, withoutNull } from '../../../catalog/value-types';
import { luaString } from '../../../text/lua-names';
import type { Rule } from '../bindings';
import { DATE_TEXT_RULES } from '../validators/known-rules';
import { contradictsAnnotation, contradictsRule } from './contradictions';
import type { Declaration } from './declaration';
import { builtInName, type ShapeSource } from './read-type-expression';
import { resolveType } from './resolve-type';
import { attemptType } from './unreadable-type';

/** A field while the catalog is being built. */
export type FieldDraft = { -readonly [Key in keyof Field]: Field[Key] } & Required<Pick<Field, 'binding'>>;

/** A field or parameter, without its default, which can be written only once all shapes are known. */
export function reflectField(declaration: Declaration, description: string, shapes: ShapeSource): FieldDraft {
  const { site, property, initial } = declaration;
  const { conditions, transforms, isOptional, typeDecoration } = declaration.decorations;
  const resolved = attemptType(site, () => resolveType(declaration, shapes));
  const type = resolved ?? { kind: 'json' };
  const rules = resolved === undefined ? [] : applicableRules(declaration, type);
  const nullability = nullabilityOf(declaration, type);
  const optional =
    declaration.optional === true ||
    initial !== undefined ||
    (declaration.optional === undefined && (isOptional || rules.some(({ name }) => name === 'isEmpty')));
  const conditional = conditions.length > 0 && !optional;
  const annotated = builtInName(declaration.design?.type);
  return {
    name: property,
    description,
    type: nullability === 'offered' ? orNull(type) : type,
    optional: optional || conditional,
    constraints: phrasesOf(type, rules, conditional),
    default: undefined,
    deprecated: undefined,
    binding: {
      place: site.place,
      property,
      rules,
      conditions,
      conditional,
      transforms,
      explicit: declaration.thunk !== undefined,
      built: typeDecoration !== undefined,
      toleratesNull: nullability === 'tolerated',
      collection: annotated === 'Set' ? 'set' : annotated === 'Map' ? 'map' : undefined,
      initial,
    },
  };
}

/** What the values of an enum stand for, where a model could not tell. */
function meaningsOf(type: ValueType): string[] {
  const inner = itemOf(type) ?? (type.kind === 'nullable' ? type.type : undefined);
  if (inner !== undefined) return meaningsOf(inner);
  if (type.kind !== 'enum' || type.labels === undefined) return [];
  return [...type.labels]
    .filter(([value]) => type.values.includes(value))
    .map(([value, label]) => `${typeof value === 'string' ? luaString(value) : value} means ${label}`);
}

function phrasesOf(type: ValueType, rules: readonly Rule[], conditional: boolean): string[] {
  const phrases = meaningsOf(type);
  for (const { phrase, each, condition } of rules) {
    const text = `${each ? 'each item: ' : ''}${phrase}${condition ? ' in some cases' : ''}`;
    if (phrase !== undefined && !phrases.includes(text)) phrases.push(text);
  }
  if (conditional) phrases.push('required in some cases');
  return phrases;
}

function applicableRules(declaration: Declaration, type: ValueType): readonly Rule[] {
  const { site, decorations, thunk, design } = declaration;
  const { transforms } = decorations;
  const isTransformed = transforms.in.length + transforms.out.length > 0;
  if (isTransformed && thunk !== undefined) return decorations.rules;
  // Reading a date has checked its text, and the rule would only see the finished Date.
  const isDate = withoutNull(itemOf(type) ?? type).kind === 'date';
  const rules = decorations.rules.filter((rule) => !(isDate && DATE_TEXT_RULES.has(rule.name)));
  const contradiction =
    rules.map((rule) => contradictsRule(type, rule)).find((message) => message !== undefined) ??
    (isTransformed ? undefined : contradictsAnnotation(type, design?.type));
  if (contradiction === undefined) return rules;
  complain(site, contradiction);
  return [];
}

/**
 * class-validator lets null past `@IsOptional` and `@ValidateIf`. We do too, unless the annotation or a
 * default shows that the handler does not expect it. The docs offer it only where the annotation is
 * certainly a union, since an imported enum compiles to the same thing in some builds.
 */
function nullabilityOf(declaration: Declaration, type: ValueType): 'offered' | 'tolerated' | 'refused' {
  const { nullable, initial, design } = declaration;
  const { isOptional, conditions } = declaration.decorations;
  if (nullable === true || initial === null) return 'offered';
  if (nullable === false || initial !== undefined || !(isOptional || conditions.length > 0)) return 'refused';
  if (design === undefined) return 'tolerated';
  if (builtInName(design.type) !== 'Object') return 'refused';
  return ['enum', 'object', 'union', 'map'].includes(type.kind) ? 'tolerated' : 'offered';
}
