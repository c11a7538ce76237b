import { readReturned } from '../marshal/read-returned';
import { busyError, cancelledError, memoryError, valueLimitText } from '../reply/limit-errors';
import type { EvaluationError, EvaluationResult } from '../reply/result';
import { problemList, runtimeError, syntaxError, unknownFunctionError } from '../reply/script-errors';
import type { Outcome } from '../sandbox/run';
import type { WireValue } from '../sandbox/wire-value';
import { plainTables } from '../slices/plain-tables';
import { type Work, atOnce, shouldPause } from '../slices/work';
import type { Environment } from './environment';

/** How a script ended, in the caller's terms. */
export interface Ending {
  readonly values: readonly unknown[];
  readonly error?: EvaluationError;
  /** Set when the first value has a `WideTable` or a `bigint` in it. */
  readonly isValueWide?: boolean;
  /** The values as the sandbox sent them. */
  readonly json?: () => Buffer;
}

/** Turns what a sandbox reported into values or an error. `failures` has the errors of calls, by their ids. */
export function* explainOutcome(
  outcome: Outcome,
  script: string,
  failures: ReadonlyMap<number, EvaluationError>,
  { options, limits, logger, catalog, writable }: Environment,
): Work<Ending> {
  const failed = (error: EvaluationError): Ending => ({ values: [], error });
  switch (outcome.kind) {
    case 'returned':
      return outcome.uses
        ? { values: [outcome.uses] }
        : { ...(yield* returned(outcome.values)), json: outcome.json };
    case 'syntax':
      return failed(syntaxError(script, outcome.message, outcome.line));
    case 'runtime': {
      const { message, line, origin } = outcome;
      const cause = origin === undefined ? undefined : failures.get(origin);
      return failed(
        cause
          ? { kind: cause.kind, message, line: line ?? cause.line }
          : runtimeError(script, catalog, message, line),
      );
    }
    case 'unknown-function': {
      const hiddenAsWrite = !catalog.functions.has(outcome.name) && writable().functions.has(outcome.name);
      return failed(unknownFunctionError(catalog, outcome, hiddenAsWrite));
    }
    case 'exceeded':
      return failed({
        kind: 'size-limit',
        message: valueLimitText(limits, outcome.limit, 'the returned value'),
      });
    case 'memory':
      return failed(memoryError(limits, outcome.line));
    case 'busy':
      return failed(busyError(limits, outcome.cause));
    case 'stopped':
      return failed(cancelledError('the server is shutting down', []));
    case 'setup': {
      logger.error(`The prelude or a setup module failed: ${outcome.message}`);
      const details = options.maskErrors ? '.' : `: ${outcome.message}`;
      return failed({
        kind: 'internal',
        message: `nothing ran, because the server's prelude or setup failed${details}`,
      });
    }
    case 'no-sandbox': {
      logger.error(`No sandbox could start. ${outcome.message}`);
      const details = options.maskErrors ? '' : ` ${outcome.message}`;
      return failed({ kind: 'internal', message: `nothing ran, because no sandbox could start.${details}` });
    }
    case 'crashed': {
      logger.error(outcome.message);
      const details = options.maskErrors ? '' : ` ${outcome.message}`;
      return failed({ kind: 'internal', message: `the script's sandbox ended unexpectedly.${details}` });
    }
  }
}

function* returned(wire: readonly WireValue[]): Work<Ending> {
  const values: unknown[] = [];
  let isValueWide = false;
  for (const [index, value] of wire.entries()) {
    const read = yield* readReturned(value, wire.length > 1 ? `result_${index + 1}` : 'result');
    if (!read.ok) {
      const opening =
        'the script ran to its end, but what it returned cannot be written as JSON (print can show any value):';
      return { values: [], error: { kind: 'runtime', message: problemList([opening, ...read.problems]) } };
    }
    values.push(read.value.json);
    if (index === 0) isValueWide = !read.value.isPlain;
    if (shouldPause()) yield;
  }
  return { values, isValueWide };
}

/** Building a wide table stalls the server, so only an author who reads `value` pays for it. */
export function withValueOnDemand(result: EvaluationResult): EvaluationResult {
  const { value: wide } = result;
  const settle = (value: unknown): unknown =>
    Object.defineProperty(result, 'value', { value, writable: true }).value;
  return Object.defineProperty(result, 'value', {
    get: () => settle(atOnce(plainTables(wide))),
    set: settle,
  });
}

/** A fatal failure is reported however the script then ended, but its text is not shown twice. */
export function withFatal(
  error: EvaluationError | undefined,
  fatal: EvaluationError | undefined,
): EvaluationError | undefined {
  if (error === undefined || fatal === undefined || error.message.includes(fatal.message))
    return error ?? fatal;
  return { ...error, message: `${error.message}\nBefore that: ${fatal.message}` };
}
