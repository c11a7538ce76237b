import type { ValueLimits } from '../../../catalog/binding';
import { JSON_TYPE } from '../../../catalog/value-types';
import { shownSafely } from '../../../marshal/describe-values';
import { JsonWriter } from '../../../marshal/json-writer';
import { readJsonValue } from '../../../marshal/read-json';
import { Walk } from '../../../marshal/walk';
import { WriteBudget } from '../../../marshal/write-budget';
import type { WireValue } from '../../../sandbox/wire-value';
import { isDtoClass } from '../../classes/types/dto-members';
import type { SchemaDocument } from '../document/schema-document';
import { DeclaredFields } from './declared-fields';
import { intendedBranches } from './intended-branches';
import { reportErrors } from './report-errors';
import { validatorOf } from './validator';

/** Copies a result into its form on the wire: what `output` declares, or else all. Only `walk` says if that worked. */
export function writeSchemaResult(
  output: SchemaDocument | undefined,
  value: unknown,
  walk: Walk,
  limits: ValueLimits,
): WireValue {
  const declared = output
    ? new DeclaredFields(walk, new WriteBudget(limits)).of(output.root.variants, value)
    : value;
  const written = new JsonWriter(walk, new WriteBudget(limits), isDtoClass).write(JSON_TYPE, declared);
  if (output && walk.count === 0) validate(output, written, walk);
  return written;
}

function validate(output: SchemaDocument, written: WireValue, walk: Walk): void {
  const validator = validatorOf(output);
  if (validator instanceof Error)
    return walk.report(() => `its outputSchema is invalid: ${validator.message}`);
  const root = readJsonValue(written, new Walk(['']), true);
  const errors = validator(root);
  const isIntended = intendedBranches(output.root.variants, root, new Map());
  reportErrors(errors, { walk, root, show: shownSafely, isIntended });
}
