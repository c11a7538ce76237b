import type { ValueLimits } from '../../../catalog/binding';
import { JSON_TYPE } from '../../../catalog/value-types';
import { CheckFailed } from '../../../checks/run-check';
import { shownSafely } from '../../../marshal/describe-values';
import { JsonWriter } from '../../../marshal/json-writer';
import { Walk } from '../../../marshal/walk';
import { WriteBudget } from '../../../marshal/write-budget';
import type { JsonPieces } from '../../../slices/json-text';
import { plainTables } from '../../../slices/plain-tables';
import type { Work } from '../../../slices/work';
import { isDtoClass } from '../../classes/types/dto-members';
import type { SchemaDocument } from '../document/schema-document';
import { parseWritten, SIZES, validatorOf } from '../validation/validator';
import { DeclaredFields } from './declared-fields';
import { reportErrors } from './report-errors';

/** Longer than an argument gets, since the call has run and nobody can try again with a simpler value. */
const CHECK_SECONDS = 10;

/** Copies a result into its form on the wire: what `output` declares, or else all. Only `walk` says if that worked. */
export function* writeSchemaResult(
  output: SchemaDocument | undefined,
  value: unknown,
  walk: Walk,
  limits: ValueLimits,
): Work<JsonPieces> {
  const writer = new JsonWriter(walk, new WriteBudget(limits), isDtoClass);
  if (!output) return yield* writer.writeWhole(JSON_TYPE, value);
  try {
    const declared = new DeclaredFields(walk, new WriteBudget(limits));
    const written = yield* writer.writeWhole(JSON_TYPE, yield* declared.of(output.root.variants, value));
    if (walk.count === 0) yield* validate(output, written, declared.size, walk);
    return written;
  } catch (error) {
    if (!(error instanceof CheckFailed)) throw error;
    walk.report((at) => `${at} could not be checked: ${error.message}`);
    return [];
  }
}

function* validate(output: SchemaDocument, written: JsonPieces, steps: number, walk: Walk): Work<void> {
  const validator = yield* validatorOf(output);
  if (validator instanceof Error)
    return walk.report(() => `its outputSchema is invalid: ${validator.message}`);
  // Bytes count as one step, however many they are.
  const size = Math.max(steps, written.reduce((sum, { length }) => sum + length, 0) / 128);
  const json = size > SIZES.large ? undefined : yield* plainTables(yield* parseWritten(written));
  const errors = yield* validator.errorsIn({ json, size, written }, CHECK_SECONDS);
  if (errors.length === 0) return;
  const root = json ?? (yield* parseWritten(written));
  yield* reportErrors(errors, { walk, root, variants: output.root.variants, show: shownSafely });
}
