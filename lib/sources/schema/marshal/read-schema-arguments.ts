import type { Checked } from '../../../marshal/checked';
import { shown } from '../../../marshal/describe-values';
import { setKey } from '../../../marshal/value-forms';
import { Walk } from '../../../marshal/walk';
import type { SchemaBinding } from '../../classes/bindings';
import { defaultOf } from '../document/field-default';
import type { SchemaDocument, SchemaView } from '../document/schema-document';
import { ArgumentReader } from './argument-reader';
import { meantSchemas } from './intended-branches';
import { reportErrors } from './report-errors';
import { CHECK_SECONDS, CheckTooSlow, withinTime } from './time-limit';
import { validatorOf } from './validator';

const ROOT = 'args';

/** With these, the time of a check can grow much faster than the value: by backtracking, pairs or recursion. */
const COSTLY_TO_READ = ['patternProperties'];
const COSTLY_TO_VALIDATE =
  'pattern patternProperties format uniqueItems $ref $dynamicRef $recursiveRef'.split(' ');

/** Checks the one table of a call against its JSON Schema, and builds the handler's argument. */
export function readSchemaArguments(
  { input, isMounted }: SchemaBinding,
  given: unknown = {},
): Checked<unknown[]> {
  const validator = validatorOf(input);
  // Another server checks its own arguments, so its tool stays usable. The author's handler relies on us.
  if (validator instanceof Error && !isMounted) {
    throw new Error(
      `its inputSchema is invalid. This is a bug in the server, not in the script: ${validator.message}`,
    );
  }
  const walk = new Walk([ROOT]);
  const reader = new ArgumentReader(walk);
  const { variants } = input.root;
  try {
    const root = guarded(input, COSTLY_TO_READ, () => reader.read(variants, given));
    const errors =
      validator instanceof Error ? [] : guarded(input, COSTLY_TO_VALIDATE, () => validator(root));
    reportErrors(errors, { walk, root, show: shown, isMeant: meantSchemas(variants, root, reader.readBy) });
    if (walk.count > 0) return walk.failure();
    if (!isMounted) fillDefaults(reader, []);
    return { ok: true, value: [root] };
  } catch (error) {
    if (!(error instanceof CheckTooSlow)) throw error;
    const problem = `${ROOT} could not be checked within ${CHECK_SECONDS} seconds: send shorter or simpler values`;
    return { ok: false, problems: [problem] };
  }
}

/** A time limit costs a thread, so only the schemas that need one pay for it. */
function guarded<T>(document: SchemaDocument, costly: readonly string[], check: () => T): T {
  return costly.some((keyword) => document.mayUse(keyword)) ? withinTime(check) : check();
}

/** Comes after validation, since a default must not count as a field that the script gave. */
function fillDefaults({ omitted }: ArgumentReader, enclosing: readonly SchemaView[]): void {
  for (const { table, name, view } of omitted) {
    // In a recursive schema, the defaults within a default would never end.
    if (enclosing.includes(view)) continue;
    const walk = new Walk([name]);
    const reader = new ArgumentReader(walk);
    const value = reader.read(view.variants, defaultOf(view));
    fillDefaults(reader, [...enclosing, view]);
    setKey(table, name, walk.count === 0 ? value : structuredClone(defaultOf(view)));
  }
}
