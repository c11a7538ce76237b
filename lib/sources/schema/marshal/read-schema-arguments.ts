import type { Checked } from '../../../catalog/binding';
import { shown } from '../../../marshal/describe-values';
import { Walk } from '../../../marshal/walk';
import { setKey } from '../../../slices/containers';
import type { SchemaDocument } from '../document/schema-document';
import { defaultOf, type SchemaView } from '../document/variant';
import { ArgumentReader } from './argument-reader';
import { intendedBranches } from './intended-branches';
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
  input: SchemaDocument,
  given: unknown = {},
  fillsDefaults: boolean,
): Checked<unknown[]> {
  const validator = validatorOf(input);
  const walk = new Walk([ROOT]);
  const reader = new ArgumentReader(walk);
  const { variants } = input.root;
  try {
    const root = guarded(input, COSTLY_TO_READ, () => reader.read(variants, given));
    const errors =
      validator instanceof Error ? [] : guarded(input, COSTLY_TO_VALIDATE, () => validator(root));
    reportErrors(errors, {
      walk,
      root,
      show: shown,
      isIntended: intendedBranches(variants, root, reader.readBy),
    });
    if (walk.count > 0) return walk.failure();
    if (fillsDefaults) fillDefaults(reader, []);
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
