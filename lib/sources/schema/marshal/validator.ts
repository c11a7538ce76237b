import type { ErrorObject, Options, ValidateFunction } from 'ajv';
import type AjvCore from 'ajv/dist/core';
import type { FormatsPlugin } from 'ajv-formats';
import { patternOf, type SchemaObject } from '../document/keywords';
import type { SchemaDocument } from '../document/schema-document';

/** Gives what is wrong with a value. */
export type Validator = (value: unknown) => ErrorObject[];

type Dialect = new (options: Options) => AjvCore;

const OPTIONS: Options = {
  strict: false,
  logger: false,
  validateSchema: false,
  verbose: true,
  ownProperties: true,
  // In binary, 19.99 is not quite a multiple of 0.01.
  multipleOfPrecision: 6,
  code: { regExp: Object.assign((source: string) => patternOf(source), { code: 'patternOf' }) },
};

const SMALL = { depth: 7, width: 1000 };

const compiled = new WeakMap<SchemaDocument, Validator | Error>();

/** Compiles on first use. A schema that cannot be compiled gives the reason. */
export function validatorOf(document: SchemaDocument): Validator | Error {
  let validator = compiled.get(document);
  if (validator === undefined) {
    validator = compile(document.schema);
    compiled.set(document, validator);
  }
  return validator;
}

function compile(schema: SchemaObject): Validator | Error {
  let reason: unknown;
  for (const load of dialectsOf(schema)) {
    try {
      return validatorIn(load(), schema);
    } catch (error) {
      reason ??= error;
    }
  }
  return new Error((reason as Error).message);
}

function validatorIn(Ajv: Dialect, schema: SchemaObject): Validator {
  const quick = compileIn(Ajv, schema, false);
  let thorough: ValidateFunction | undefined;
  return (value) => {
    const first = errorsOf(quick, value);
    if (first.length === 0 || !isSmall(value)) return first;
    return errorsOf((thorough ??= compileIn(Ajv, schema, true)), value);
  };
}

/** Collecting every error takes memory for each item, and multiplies it at each level of a recursive union. */
function isSmall(value: unknown): boolean {
  let level = [value];
  for (let depth = 0; depth < SMALL.depth && level.length <= SMALL.width; depth += 1) {
    level = level.flatMap((item) => (typeof item === 'object' && item !== null ? Object.values(item) : []));
  }
  return level.length === 0;
}

/** Each schema has an instance of its own, so that identifiers in different schemas cannot clash. */
function compileIn(Ajv: Dialect, schema: SchemaObject, allErrors: boolean): ValidateFunction {
  const ajv = new Ajv({ ...OPTIONS, allErrors });
  (require('ajv-formats') as FormatsPlugin)(ajv, { keywords: false });
  // Ajv refuses draft-04's `id`, and `$async` would make it answer with a promise.
  ajv.removeKeyword('id');
  return ajv.compile(schema.$async === undefined ? schema : { ...schema, $async: false });
}

/** The errors hold the value, which the function would keep until its next call. */
function errorsOf(validate: ValidateFunction, value: unknown): ErrorObject[] {
  if (validate(value)) return [];
  const errors = validate.errors ?? [];
  validate.errors = null;
  return errors;
}

function dialectsOf({ $schema }: SchemaObject): (() => Dialect)[] {
  const draft07 = (): Dialect => require('ajv') as Dialect;
  const draft2019 = (): Dialect => require('ajv/dist/2019') as Dialect;
  const draft2020 = (): Dialect => require('ajv/dist/2020') as Dialect;
  const named = String($schema);
  if (/draft-0\d/.test(named)) return [draft07];
  if (named.includes('2019-09')) return [draft2019];
  // MCP's default is 2020-12, but older servers name no dialect and write tuples the older way.
  return named.includes('2020-12') ? [draft2020] : [draft2020, draft2019];
}
