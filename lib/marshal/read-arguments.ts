import type { Checked, MarshalOptions } from '../catalog/binding';
import type { ApiFunction } from '../catalog/model';
import { isMark, MARK, type WireValue } from '../sandbox/wire-value';
import { callFormProblem } from './call-form';
import { MASKED } from './walk';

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
  return fn.binding.readArguments(given, options);
}
