import type { ValueLimits } from '../../../catalog/binding';
import { JSON_TYPE } from '../../../catalog/value-types';
import { shownSafely } from '../../../marshal/describe-values';
import { JsonWriter } from '../../../marshal/json-writer';
import { readReturned, withPlainTables } from '../../../marshal/read-returned';
import { Walk } from '../../../marshal/walk';
import { WriteBudget } from '../../../marshal/write-budget';
import { type JsonPieces, joinPieces } from '../../../slices/json-text';
import { parseJson } from '../../../slices/parse-json';
import type { Work } from '../../../slices/work';
import { isDtoClass } from '../../classes/types/dto-members';
import type { SchemaDocument } from '../document/schema-document';
import { DeclaredFields } from './declared-fields';
import { intendedBranches } from './intended-branches';
import { reportErrors } from './report-errors';
import { validatorOf } from './validator';

/** Copies a result into its form on the wire: what `output` declares, or else all. Only `walk` says if that worked. */
export function* writeSchemaResult(
  output: SchemaDocument | undefined,
  value: unknown,
  walk: Walk,
  limits: ValueLimits,
): Work<JsonPieces> {
  const declared = output
    ? new DeclaredFields(walk, new WriteBudget(limits)).of(output.root.variants, value)
    : value;
  const written = yield* new JsonWriter(walk, new WriteBudget(limits), isDtoClass).writeWhole(
    JSON_TYPE,
    declared,
  );
  if (output && walk.count === 0) yield* validate(output, written, walk);
  return written;
}

function* validate(output: SchemaDocument, written: JsonPieces, walk: Walk): Work<void> {
  const validator = validatorOf(output);
  if (validator instanceof Error)
    return walk.report(() => `its outputSchema is invalid: ${validator.message}`);
  const read = yield* readReturned(yield* parseJson(joinPieces(written)), '');
  const root = read.ok ? withPlainTables(read.value.json) : undefined;
  const errors = validator(root);
  const isIntended = intendedBranches(output.root.variants, root, new Map());
  reportErrors(errors, { walk, root, show: shownSafely, isIntended });
}
