import type { Checked, MarshalOptions } from '../catalog/binding';
import type { ApiFunction } from '../catalog/model';
import { isMark, MARK, type WireValue } from '../sandbox/wire-value';
import type { Work } from '../slices/work';
import { callFormProblem } from './call-form';
import { MASKED } from './walk';

/** Checks a call and builds what `fn.invoke` takes. */
export function* readArguments(
  fn: ApiFunction,
  args: readonly WireValue[],
  options: MarshalOptions = MASKED,
): Work<Checked<unknown[]>> {
  const given = args.map((value) => (isMark(value) && value[MARK] === 'nil' ? undefined : value));
  while (given.length > 0 && given.at(-1) === undefined) given.pop();
  // A field that is no literal must not be taken for the function that a colon would pass.
  const problem = callFormProblem(options.literalsOnly ? { ...fn, namespace: undefined } : fn, given);
  if (problem !== undefined) return { ok: false, problems: [problem] };
  return yield* fn.binding.readArguments(given, options);
}
