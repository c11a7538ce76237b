import { closeSync, openSync } from 'node:fs';
import { devNull } from 'node:os';
import { type Context, createContext, Script } from 'node:vm';

/** A time limit has an event loop of its own, and Node aborts if there are no descriptors for that. */
const DESCRIPTORS = 6;

const reserved: number[] = [];
let watched: { script: Script; context: Context } | undefined;

/** Sets aside the descriptors that a time limit needs, and says whether there were enough. */
export function canLimitTime(): boolean {
  try {
    while (reserved.length < DESCRIPTORS) reserved.push(openSync(devNull, 'r'));
    return true;
  } catch (error) {
    release();
    return !['EMFILE', 'ENFILE'].includes(String((error as NodeJS.ErrnoException).code));
  }
}

function release(): void {
  for (const descriptor of reserved.splice(0)) closeSync(descriptor);
}

/** Runs a check that cannot pause, and gives `undefined` if it had to be stopped. Ask {@link canLimitTime} first. */
export function withinTime<Result>(milliseconds: number, check: () => Result): Result | undefined {
  // Only `vm` can interrupt a regular expression.
  const { script, context } = (watched ??= { script: new Script('check()'), context: createContext() });
  context.check = check;
  release();
  try {
    return script.runInContext(context, { timeout: Math.ceil(milliseconds) }) as Result;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ERR_SCRIPT_EXECUTION_TIMEOUT') return undefined;
    throw error;
  } finally {
    context.check = undefined;
    canLimitTime();
  }
}
