// What becomes of an exception from the author's code.
import { LuaError } from '../service/lua-error';
import type { Logger } from './options';

/** What the model may read of something that the author's code threw. */
export function exceptionText(thrown: unknown, maskErrors: boolean | undefined): string {
  if (thrown instanceof LuaError) return thrown.message;
  if (maskErrors) return 'an internal error occurred. The server has logged it.';
  const message = typeof thrown === 'string' ? thrown : (thrown as { message?: unknown } | null)?.message;
  return typeof message === 'string' && message !== '' ? message : 'an error with no message occurred.';
}

/** Logs what the author's validators, transforms and getters threw while a value of `owner` was marshaled. */
export function logThrown(logger: Logger, owner: string, thrown: readonly unknown[] = []): void {
  for (const error of thrown) {
    if (!(error instanceof LuaError))
      logger.error(`A validator, transform or getter of ${owner} threw`, error);
  }
}
