import type { Logger } from '../evaluation/options';
import { LuaError } from '../service/lua-error';

/** The author's logger, or stderr. A logger that throws must not take an evaluation with it. */
export function safeLogger(logger: Logger | undefined): Logger {
  return {
    error(message, cause) {
      const causes = cause === undefined ? [] : [cause];
      try {
        if (logger) return logger.error(message, ...causes);
      } catch (failure) {
        console.error('The logger threw', failure);
      }
      console.error('%s', message, ...causes);
    },
  };
}

/** Logs what the author's validators, transforms and getters threw while a value of `owner` was marshaled. */
export function logThrown(logger: Logger, owner: string, thrown: readonly unknown[] = []): void {
  for (const error of thrown) {
    if (!(error instanceof LuaError))
      logger.error(`A validator, transform or getter of ${owner} threw`, error);
  }
}
