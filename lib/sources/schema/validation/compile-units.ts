import type { CodeKeywordDefinition, ErrorObject, Options, ValidateFunction } from 'ajv';
import type { SchemaEnv } from 'ajv/dist/compile';
import type AjvCore from 'ajv/dist/core';
import type * as References from 'ajv/dist/vocabularies/core/ref';
import type { FormatsPlugin } from 'ajv-formats';
import { shouldPause, type Work } from '../../../slices/work';
import { head } from '../../../text/cut-text';
import { isSchemaObject, patternOf } from '../document/keywords';
import { compileWithShortPaths, forgetKeys } from './error-paths';
import { UNIQUE_ITEMS } from './unique-items';

/** The keyword that stands for `$ref`. Ajv's own compiles its target at once, so a chain of them fills the stack. */
export const UNIT = '$unit';
/** The key by which a copied schema names its original. */
export const ORIGIN = '$origin';

/** One of Ajv's errors, without the value or the schema, so that it can come from another process. */
export interface FoundError extends Pick<
  ErrorObject,
  'keyword' | 'instancePath' | 'params' | 'message' | 'propertyName'
> {
  readonly origin: number | undefined;
}

export type Validate = (value: unknown) => FoundError[];

export const UNIONS: ReadonlySet<string> = new Set(['anyOf', 'oneOf']);

/** A value can be wrong in a million places, of which few are shown. */
const MOST = { errors: 1000, chars: 2 ** 20, keyChars: 2 ** 21 };

const OPTIONS: Options = {
  strict: false,
  logger: false,
  validateSchema: false,
  verbose: true,
  ownProperties: true,
  // In binary, 19.99 is not quite a multiple of 0.01.
  multipleOfPrecision: 6,
  // Optimizing slows a first call, and V8 removes the same dead code.
  code: {
    optimize: false,
    regExp: Object.assign((source: string) => patternOf(source), { code: 'patternOf' }),
  },
};

type Dialect = new (options: Options) => AjvCore;

/** `dialect` is the value of `$schema`. Throws what Ajv has against a schema. */
export function* compileUnits(
  units: readonly unknown[],
  dialect: string,
  allErrors: boolean,
): Work<Validate> {
  let reason: unknown;
  for (const load of dialectsOf(dialect)) {
    try {
      const Ajv = load();
      if (shouldPause(Infinity)) yield;
      // Each schema has an instance of its own, so that identifiers in different schemas cannot clash.
      const validate = yield* compileIn(new Ajv({ ...OPTIONS, allErrors }), units);
      return (value) => errorsOf(validate, value);
    } catch (error) {
      reason ??= error;
    }
  }
  throw reason;
}

function dialectsOf(named: string): (() => Dialect)[] {
  const draft07 = (): Dialect => require('ajv') as Dialect;
  const draft2019 = (): Dialect => require('ajv/dist/2019') as Dialect;
  const draft2020 = (): Dialect => require('ajv/dist/2020') as Dialect;
  if (/draft-0\d/.test(named)) return [draft07];
  if (named.includes('2019-09')) return [draft2019];
  // MCP's default is 2020-12, but older servers name no dialect and write tuples the older way.
  return named.includes('2020-12') ? [draft2020] : [draft2020, draft2019];
}

function* compileIn(ajv: AjvCore, units: readonly unknown[]): Work<ValidateFunction> {
  const compiled = units.map(() => ({}) as SchemaEnv);
  (require('ajv-formats') as FormatsPlugin)(ajv, { keywords: false });
  // Ajv refuses draft-04's `id`.
  ajv.removeKeyword('id').removeKeyword('uniqueItems').addKeyword(UNIQUE_ITEMS);
  ajv.addKeyword(unitKeyword(compiled));
  // As in Ajv, a unit comes after those that it refers to: `unevaluatedProperties` needs to know their keys.
  const entered = new Set<number>();
  const stack: { position: number; isReady?: true }[] = [{ position: 0 }];
  for (let next; (next = stack.pop());) {
    const { position, isReady } = next;
    if (isReady) {
      (compiled[position] as SchemaEnv).validate = compileWithShortPaths(ajv, units[position] as object);
    } else if (!entered.has(position)) {
      entered.add(position);
      stack.push({ position, isReady: true });
      for (const target of targetsIn(units[position]).reverse()) stack.push({ position: target });
    }
    if (shouldPause(Infinity)) yield;
  }
  return compiled[0]?.validate as ValidateFunction;

  function targetsIn(node: unknown): number[] {
    if (typeof node !== 'object' || node === null) return [];
    return Object.entries(node).flatMap(([key, value]) =>
      key === UNIT && typeof value === 'number' && value in units ? value : targetsIn(value),
    );
  }
}

function unitKeyword(compiled: readonly SchemaEnv[]): CodeKeywordDefinition {
  const { callRef, getValidate } = require('ajv/dist/vocabularies/core/ref') as typeof References;
  return {
    keyword: UNIT,
    before: '$ref',
    code(context) {
      const target = compiled[context.schema as number] as SchemaEnv;
      callRef(context, getValidate(context, target), target);
    },
  };
}

function errorsOf(validate: ValidateFunction, value: unknown): FoundError[] {
  const isValid = validate(value);
  forgetKeys();
  if (isValid) return [];
  const all = validate.errors ?? [];
  // The errors hold the value, which the function would keep until its next call.
  validate.errors = null;
  const found: FoundError[] = [];
  let chars = 0;
  for (const [index, { keyword, instancePath, params, message, parentSchema, ...error }] of all.entries()) {
    if (index >= MOST.errors && !UNIONS.has(keyword)) continue;
    if (found.length === 2 * MOST.errors || chars > MOST.chars) break;
    const origin = isSchemaObject(parentSchema) ? (parentSchema[ORIGIN] as number | undefined) : undefined;
    // Only its own error names the key when `propertyNames` holds a reference.
    const owner = all[index + 1]?.keyword === 'propertyNames' ? all[index + 1]?.params : undefined;
    const isOfKey = typeof error.data === 'string' && error.data === owner?.propertyName;
    const key = error.propertyName ?? (isOfKey ? (error.data as string) : undefined);
    const propertyName = key && head(key, MOST.keyChars);
    found.push({
      keyword,
      instancePath,
      params: keyword === 'enum' ? {} : withShortKeys(params),
      message,
      propertyName,
      origin,
    });
    chars += instancePath.length + (propertyName?.length ?? 0);
  }
  return found;
}

/** A path shows only the start of a key. */
function withShortKeys(params: ErrorObject['params']): ErrorObject['params'] {
  return Object.fromEntries(
    Object.entries(params).map(([name, value]) => [
      name,
      typeof value === 'string' ? head(value, 100) : value,
    ]),
  );
}
