import type { Logger } from '../evaluation/options';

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
