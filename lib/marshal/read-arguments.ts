import type { ApiFunction } from '../catalog/model';
import { isMark, MARK, type WireValue } from '../sandbox/wire-value';
import { readParameters } from '../sources/classes/marshal/read-parameters';
import { readSchemaArguments } from '../sources/schema/marshal/read-schema-arguments';
import { callFormProblem } from './call-form';
import type { Checked } from './checked';
import { type MarshalOptions, MASKED, Walk } from './walk';

/** Checks a call and builds what `fn.invoke` takes. It gives a promise only if an async validator ran. */
export function readArguments(
  fn: ApiFunction,
  args: readonly WireValue[],
  options: MarshalOptions = MASKED,
): Checked<unknown[]> | Promise<Checked<unknown[]>> {
  const given = args.map((value) => (isMark(value) && value[MARK] === 'nil' ? undefined : value));
  while (given.length > 0 && given.at(-1) === undefined) given.pop();
  const problem = callFormProblem(fn, given);
  if (problem !== undefined) return { ok: false, problems: [problem] };
  const walk = new Walk([''], options);
  switch (fn.binding.kind) {
    case 'method':
      return readParameters(fn.parameters, given, walk);
    case 'schema':
      return readSchemaArguments(fn.binding, given[0]);
  }
}
