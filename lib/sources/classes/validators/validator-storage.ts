import type * as Validators from 'class-validator';
import type { ValidationArguments, ValidatorConstraintInterface } from 'class-validator';
import type { Condition } from '../bindings';

/** One use of a class-validator decorator. */
export interface Validation {
  readonly type: string;
  readonly name?: string;
  readonly propertyName: string | symbol;
  readonly constraints?: unknown[];
  readonly constraintCls?: { readonly name: string };
  readonly each?: boolean;
  readonly message?: string | ((args: ValidationArguments) => string);
  readonly validateIf?: Condition;
}

export interface Validator {
  readonly name?: string;
  readonly async: boolean;
  instance(): ValidatorConstraintInterface;
}

interface RegisteredValidator {
  readonly name?: string;
  readonly async: boolean;
  readonly target: new () => ValidatorConstraintInterface;
  readonly instance: ValidatorConstraintInterface;
}

interface Storage {
  readonly validationMetadatas: Map<object, Validation[]>;
  getTargetValidatorConstraints(constraintClass: unknown): RegisteredValidator[];
}

// The package's index loads every validator and a table of phone numbers, which a server may not need.
const { getMetadataStorage } = require('class-validator/cjs/metadata/MetadataStorage') as {
  getMetadataStorage(): Storage;
};

/**
 * What one class declares itself. The public look-up would drop inherited rules, and scans every known
 * class on each call.
 */
export function ownValidations(dto: object): readonly Validation[] {
  return getMetadataStorage().validationMetadatas.get(dto) ?? [];
}

/** Drops a temporary class. class-validator scans every class it knows, so it would slow the author's validation. */
export function forgetValidations(dto: object): void {
  getMetadataStorage().validationMetadatas.delete(dto);
}

/** Whether a validation comes from `@IsOptional`. */
export function isOptionalMark({ type, name, constraints }: Validation): boolean {
  if (type !== 'conditionalValidation' || name !== undefined) return name === 'isOptional';
  // Before class-validator 0.14.2 it has no name, and only the text of its condition tells it from `@ValidateIf`.
  return String(constraints?.[0]) === (optionalCondition ??= conditionOfIsOptional());
}

let optionalCondition: string | undefined;

function conditionOfIsOptional(): string {
  const { IsOptional } = require('class-validator/cjs/decorator/common/IsOptional') as typeof Validators;
  class Probe {}
  IsOptional()(Probe.prototype, 'field');
  const [mark] = ownValidations(Probe);
  forgetValidations(Probe);
  return String(mark?.constraints?.[0]);
}

export function validatorOf(validation: Validation): Validator | undefined {
  const [registered] = getMetadataStorage().getTargetValidatorConstraints(validation.constraintCls);
  if (registered === undefined) return undefined;
  const { name, async, target } = registered;
  let own: ValidatorConstraintInterface | undefined;
  // Each use of a plain decorator has a stateless class of its own, and the container searches them all in
  // turn. Only an author's class, which may need injection, is worth asking it for.
  const instance = (): ValidatorConstraintInterface =>
    own ?? (target.name === 'CustomConstraint' ? (own = new target()) : registered.instance);
  return { name, async, instance };
}
