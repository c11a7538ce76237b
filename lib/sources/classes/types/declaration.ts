import { complain, type Site } from '../../../catalog/definition-error';
import type { Condition, FieldBinding, Rule } from '../bindings';
import type { AnyClass, Design } from '../class-lineage';
import {
  hasTransforms,
  transformsOf,
  type TypeDecoration,
  typeDecorationOf,
} from '../validators/transformer-storage';
import { ValidatorRule } from '../validators/validator-rule';
import {
  isOptionalMark,
  ownValidations,
  type Validation,
  validatorOf,
} from '../validators/validator-storage';

/** What class-validator and class-transformer know of one property. */
export interface Decorations {
  readonly rules: readonly Rule[];
  readonly conditions: readonly Condition[];
  readonly isOptional: boolean;
  /** Set by `@ValidateNested`. */
  readonly nested: boolean;
  /** Set by `@ValidateNested({ each: true })`. */
  readonly nestedEach: boolean;
  readonly typeDecoration?: TypeDecoration;
  readonly transforms: FieldBinding['transforms'];
}

/** All that an author wrote about one field or parameter. */
export interface Declaration {
  readonly decorations: Decorations;
  readonly site: Site;
  readonly role: 'field' | 'parameter';
  readonly property: string;
  readonly thunk?: unknown;
  readonly design: Design;
  readonly optional?: boolean;
  readonly nullable?: boolean;
  readonly initial?: unknown;
}

export const UNDECORATED: Decorations = {
  rules: [],
  conditions: [],
  isOptional: false,
  nested: false,
  nestedEach: false,
  transforms: { in: [], out: [] },
};

/** In a subclass, these add to the inherited rule of the same name. Any other, such as `@Max`, replaces it. */
const CUMULATIVE = new Set(['matches', 'contains', 'notContains', 'notEquals', 'isNotIn']);

/** These run first, so that no costly rule sees an oversized value. */
export const SIZE_RULES: ReadonlySet<string> = new Set([
  'maxLength',
  'isLength',
  'isByteLength',
  'arrayMaxSize',
]);

export function readDecorations(site: Site, lineage: readonly AnyClass[], property: string): Decorations {
  let rules: Rule[] = [];
  const conditions: Condition[] = [];
  let isOptional = false;
  const nestings: Validation[] = [];
  for (const type of lineage) {
    // Decorators run from the last to the first.
    const validations = ownValidations(type)
      .filter(({ propertyName }) => propertyName === property)
      .reverse();
    const own: Rule[] = [];
    if (validations.some(({ type }) => type === 'isDefined')) isOptional = false;
    for (const validation of validations) {
      if (isOptionalMark(validation)) isOptional = true;
      else if (validation.type === 'conditionalValidation')
        conditions.push(validation.constraints?.[0] as Condition);
      else if (validation.type === 'nestedValidation') nestings.push(validation);
      else own.push(...ruleOf(site, validation, type.name));
    }
    rules = rules.filter((inherited) => !own.some((rule) => replaces(rule, inherited))).concat(own);
  }
  return {
    rules,
    conditions,
    isOptional,
    nested: nestings.length > 0,
    nestedEach: nestings.some(({ each }) => each),
    typeDecoration: typeDecorationOf(lineage, property),
    transforms: hasTransforms(lineage)
      ? { in: transformsOf(lineage, property, 'in'), out: transformsOf(lineage, property, 'out') }
      : UNDECORATED.transforms,
  };
}

function ruleOf(site: Site, validation: Validation, targetName: string): Rule[] {
  if (validation.type !== 'customValidation' && validation.type !== 'isDefined') return [];
  const validator = validatorOf(validation);
  try {
    if (validator !== undefined) return [new ValidatorRule(validation, validator, targetName)];
  } catch (error) {
    complain(
      site,
      `gives the validator ${validation.name} an argument that it cannot use (${String(error)}). Correct it.`,
    );
    return [];
  }
  const name = validation.constraintCls?.name ?? 'a validator';
  complain(site, `uses ${name}, which class-validator would skip. Put @ValidatorConstraint() on that class.`);
  return [];
}

function replaces(rule: Rule, inherited: Rule): boolean {
  return (
    !rule.custom && rule.name === inherited.name && rule.each === inherited.each && !CUMULATIVE.has(rule.name)
  );
}
