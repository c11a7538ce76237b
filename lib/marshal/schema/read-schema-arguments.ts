import type { SchemaBinding } from '../../catalog/bindings';
import { defaultOf } from '../../catalog/schema/field-default';
import type { SchemaView } from '../../catalog/schema/schema-document';
import type { Checked } from '../checked';
import { setKey } from '../forms';
import { Walk } from '../walk';
import { shown } from '../wording';
import { ArgumentReader } from './argument-reader';
import { meantSchemas } from './meant-schemas';
import { reportErrors } from './report-errors';
import { CHECK_SECONDS, withinTime } from './time-limit';
import { validatorOf } from './validator';

const ROOT = 'args';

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
  const checked = withinTime(input, (): Checked<unknown[]> => {
    const walk = new Walk([ROOT]);
    const reader = new ArgumentReader(walk);
    const { variants } = input.root;
    const root = reader.read(variants, given);
    const errors = walk.count > 0 || validator instanceof Error ? [] : validator(root);
    if (errors.length > 0) {
      reportErrors(errors, { walk, root, show: shown, isMeant: meantSchemas(variants, root, reader.readBy) });
    }
    if (walk.count > 0) return walk.failure();
    if (!isMounted) fillDefaults(reader, []);
    return { ok: true, value: [root] };
  });
  const problem = `${ROOT} could not be checked within ${CHECK_SECONDS} seconds: send shorter or simpler values`;
  return checked ?? { ok: false, problems: [problem] };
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
