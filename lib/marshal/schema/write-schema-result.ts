import type { SchemaBinding } from '../../catalog/bindings';
import type { SchemaDocument } from '../../catalog/schema/schema-document';
import type { WireValue } from '../../sandbox/wire-value';
import { readJsonValue } from '../read-json';
import { ValueWriter } from '../value-writer';
import { Walk } from '../walk';
import { shownSafely } from '../wording';
import { type ValueLimits, WriteBudget } from '../write-budget';
import { DeclaredPart } from './declared-part';
import { meantSchemas } from './meant-schemas';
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
