import { type Context, createContext, Script } from 'node:vm';
import type { SchemaDocument } from '../../catalog/schema/schema-document';

export const CHECK_SECONDS = 2;

/** With these, the time of a check can grow much faster than the value: by backtracking, pairs or recursion. */
const COSTLY_KEYWORDS = /"(pattern|patternProperties|format|uniqueItems|\$ref|\$dynamicRef|\$recursiveRef)":/;

const costly = new WeakMap<SchemaDocument, boolean>();
let watched: { script: Script; context: Context } | undefined;

/** Runs a check of a script's value, which blocks the whole server. Gives `undefined` if it had to be stopped. */
export function withinTime<T>(document: SchemaDocument, check: () => T): T | undefined {
  if (!costly.has(document)) costly.set(document, COSTLY_KEYWORDS.test(JSON.stringify(document.schema)));
  if (costly.get(document) === false) return check();
  // Only `vm` can interrupt a regular expression.
  const { script, context } = (watched ??= { script: new Script('check()'), context: createContext() });
  context.check = check;
  try {
    return script.runInContext(context, { timeout: CHECK_SECONDS * 1000 }) as T;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ERR_SCRIPT_EXECUTION_TIMEOUT') return undefined;
    throw error;
  } finally {
    context.check = undefined;
  }
}
