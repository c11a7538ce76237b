import { type Context, createContext, Script } from 'node:vm';

export const CHECK_SECONDS = 2;

export class CheckTooSlow extends Error {}

let watched: { script: Script; context: Context } | undefined;

/** Runs a check of a script's value, which blocks the whole server, and stops it if it takes too long. */
export function withinTime<T>(check: () => T): T {
  // Only `vm` can interrupt a regular expression.
  const { script, context } = (watched ??= { script: new Script('check()'), context: createContext() });
  context.check = check;
  try {
    return script.runInContext(context, { timeout: CHECK_SECONDS * 1000 }) as T;
  } catch (error) {
    throw (error as NodeJS.ErrnoException).code === 'ERR_SCRIPT_EXECUTION_TIMEOUT'
      ? new CheckTooSlow()
      : error;
  } finally {
    context.check = undefined;
  }
}
