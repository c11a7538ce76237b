import type { ApiFunction } from '../catalog/model';
import type { ErrorKind, EvaluationError } from '../reply/result';
import type { CallReply, GuestCall } from '../sandbox/run';
import type { WireValue } from '../sandbox/wire-value';
import { currentCall } from '../service/call-context';
import { LuaError } from '../service/lua-error';
import { shorten } from '../text/cut-text';
import { CallLog } from './call-log';
import { type ActiveCall, CallFailure, performCall } from './call-steps';
import { exceptionText } from './exceptions';
import { HandlerContext } from './handler-context';
import { andThen, type MaybePromise } from './promises';

/** What a call needs from its evaluation. */
export interface CallHost extends Pick<ActiveCall, 'environment' | 'shared' | 'approvals' | 'checkResults'> {
  reply(id: number, reply: CallReply): void;
  /** A fatal failure fails the evaluation even if the script catches it. */
  failed(id: number, error: EvaluationError, fatal: boolean): void;
}

/** Takes one call from a script through its steps, and gives the script exactly one reply. */
export function startCall(host: CallHost, fn: ApiFunction, request: GuestCall, log: CallLog): void {
  const { environment, shared, approvals, checkResults } = host;
  const { id, line } = request;

  const succeed = (value: WireValue | undefined): void => {
    if (log.settled) return;
    host.reply(id, { value });
    log.succeed(value);
  };
  const fail = (kind: ErrorKind, text: string, fatal: boolean): void => {
    if (log.settled) return;
    const message = shorten(`${fn.name}: ${text}`, environment.limits.outputChars).toWellFormed();
    const error = { kind, message, line };
    log.fail(error);
    host.failed(id, error, fatal);
    host.reply(id, { error: message });
  };
  const context = new HandlerContext(shared, fn.name, (message) => {
    log.abortAttempt();
    fail('handler', message, true);
  });
  const threw = (thrown: unknown): void => {
    const answersAbort =
      shared.ended && (thrown === shared.signal.reason || (thrown as Error | null)?.name === 'AbortError');
    if (!(thrown instanceof LuaError) && !answersAbort) environment.logger.error(`${fn.name} threw`, thrown);
    const text = exceptionText(thrown, environment.options.maskErrors);
    if (thrown instanceof CallFailure) fail(thrown.kind, text, false);
    else fail('handler', text, context.complaint !== undefined);
  };

  const call = { fn, request, context, log, environment, shared, approvals, checkResults };
  environment.traced(`yith.call ${fn.name}`, (span) => {
    log.span = span;
    const perform = (): MaybePromise<void> =>
      andThen(() => currentCall.run(context, performCall, call, request), succeed);
    void andThen(perform, () => undefined, threw);
  });
}
