import { shownSafely } from '../../../marshal/describe-values';
import { readJsonValue } from '../../../marshal/read-json';
import { Walk } from '../../../marshal/walk';
import { type ValueLimits, WriteBudget } from '../../../marshal/write-budget';
import type { WireValue } from '../../../sandbox/wire-value';
import type { SchemaBinding } from '../../classes/bindings';
import { ValueWriter } from '../../classes/marshal/value-writer';
import type { SchemaDocument } from '../document/schema-document';
import { DeclaredPart } from './declared-fields';
import { meantSchemas } from './intended-branches';
import { reportErrors } from './report-errors';
import { validatorOf } from './validator';

/**
 * Copies a result into its form on the wire. Only `walk` says if that worked. Another server's result
 * passes whole: that server has already chosen what leaves it, and the call cannot be taken back.
 */
export function writeSchemaResult(
  binding: SchemaBinding,
  value: unknown,
  walk: Walk,
  limits: ValueLimits,
): WireValue {
  const output = binding.isMounted ? undefined : binding.output;
  const declared = output
    ? new DeclaredPart(walk, new WriteBudget(limits)).of(output.root.variants, value)
    : value;
  const written = new ValueWriter(walk, new WriteBudget(limits)).write({ kind: 'json' }, declared);
  if (output && walk.count === 0) validate(output, written, walk);
  return written;
}

function validate(output: SchemaDocument, written: WireValue, walk: Walk): void {
  const validator = validatorOf(output);
  if (validator instanceof Error)
    return walk.report(() => `its outputSchema is invalid: ${validator.message}`);
  const root = readJsonValue(written, new Walk(['']), true);
  const errors = validator(root);
  const isMeant = meantSchemas(output.root.variants, root, new Map());
  reportErrors(errors, { walk, root, show: shownSafely, isMeant });
}
