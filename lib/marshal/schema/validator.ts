import type { ErrorObject, Options, ValidateFunction } from 'ajv';
import type AjvCore from 'ajv/dist/core';
import type { FormatsPlugin } from 'ajv-formats';
import { patternOf, type SchemaObject } from '../../catalog/schema/keywords';
import type { SchemaDocument } from '../../catalog/schema/schema-document';

/** Gives what is wrong with a value. */
export type Validator = (value: unknown) => ErrorObject[];

type Dialect = new (options: Options) => AjvCore;

const OPTIONS: Options = {
  strict: false,
  logger: false,
  validateSchema: false,
  verbose: true,
  allErrors: true,
  ownProperties: true,
  // In binary, 19.99 is not quite a multiple of 0.01.
  multipleOfPrecision: 6,
  code: { regExp: Object.assign((source: string) => patternOf(source), { code: 'patternOf' }) },
};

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
      const validate = compileIn(load(), schema);
      return (value) => (validate(value) ? [] : takeErrors(validate));
    } catch (error) {
      reason ??= error;
    }
  }
  return new Error((reason as Error).message);
}

/** Each schema has an instance of its own, so that identifiers in different schemas cannot clash. */
function compileIn(Ajv: Dialect, schema: SchemaObject): ValidateFunction {
  const ajv = new Ajv(OPTIONS);
  (require('ajv-formats') as FormatsPlugin)(ajv, { keywords: false });
  // Ajv refuses draft-04's `id`, and `$async` would make it answer with a promise.
  ajv.removeKeyword('id');
  return ajv.compile(schema.$async === undefined ? schema : { ...schema, $async: false });
}

/** The errors hold the value, which the function would keep until its next call. */
function takeErrors(validate: ValidateFunction): ErrorObject[] {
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
