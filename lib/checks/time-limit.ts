import { type Context, createContext, Script } from 'node:vm';

let watched: { script: Script; context: Context } | undefined;

/** Runs a check that cannot pause, and gives `undefined` if it had to be stopped. */
export function withinTime<Result>(milliseconds: number, check: () => Result): Result | undefined {
  // Only `vm` can interrupt a regular expression.
  const { script, context } = (watched ??= { script: new Script('check()'), context: createContext() });
  context.check = check;
  try {
    return script.runInContext(context, { timeout: Math.ceil(milliseconds) }) as Result;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ERR_SCRIPT_EXECUTION_TIMEOUT') return undefined;
    throw error;
  } finally {
    context.check = undefined;
  }
}
