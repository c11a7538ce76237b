import type { ValidationArguments, ValidatorConstraintInterface } from 'class-validator';
import type { Condition } from './bindings';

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
  readonly instance: ValidatorConstraintInterface;
}

interface Storage {
  readonly validationMetadatas: Map<object, Validation[]>;
  getTargetValidatorConstraints(constraintClass: unknown): Validator[];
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

/** Keeps a class that only lent itself to a parameter's rules from slowing the author's own validation. */
export function forgetValidations(dto: object): void {
  getMetadataStorage().validationMetadatas.delete(dto);
}

export function validatorOf(validation: Validation): Validator | undefined {
  return getMetadataStorage().getTargetValidatorConstraints(validation.constraintCls)[0];
}
