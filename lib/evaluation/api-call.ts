import type { ApiFunction } from '../catalog/model';
import { readArguments } from '../marshal/read-arguments';
import { checkResult, writeResult } from '../marshal/write-result';
import { valueLimitText } from '../reply/limit-errors';
import type { CallRecord, ErrorKind, EvaluationError } from '../reply/result';
import { problemList, usage } from '../reply/script-errors';
import { brief } from '../reply/summarize-values';
import type { Limits } from '../sandbox/limits';
import type { CallReply, GuestCall } from '../sandbox/run';
import { logThrown } from '../server/logger';
import { type Span, traced } from '../server/tracing';
import { currentCall } from '../service/call-context';
import { LuaError } from '../service/lua-error';
import { shorten } from '../text/cut-text';
import type { Approvals } from './approvals';
import { exceptionText, HandlerContext } from './handler-context';
import type { Call, LuaServerOptions } from './options';
import { type Eventually, settleThen } from './promises';
import { type Question, questionFor } from './question';
import type { Scope } from './shared-context';

const ARGS_CHARS = 300;
const RESULT_CHARS = 500;

/** What a call needs from its evaluation. */
export interface CallHost {
  readonly scope: Scope;
  readonly limits: Limits;
  readonly options: LuaServerOptions;
  readonly approvals: Approvals;
  /** Also hold results to their declared constraints. */
  readonly checkResults: boolean;
  reply(id: number, reply: CallReply): void;
  /** A fatal failure fails the evaluation even if the script catches it. */
  failed(error: EvaluationError, fatal: boolean): void;
}

/** One run of the handler. */
interface Attempt {
  outcome: CallRecord['outcome'];
}

/** A retry that fails does not undo what an earlier attempt may have done. */
const WEIGHTIEST_FIRST = ['completed', 'unknown', 'failed'] as const;

class Refusal extends LuaError {}

/** One call from a script: its checks, its approval, its handler and its one reply. */
export class ApiCall {
  readonly name: string;
  readonly line: number | undefined;
  settled = false;
  private readonly id: number;
  private readonly args: string;
  private readonly startedAt = performance.now();
  private durationMs = 0;
  private readonly attempts: Attempt[] = [];
  private outcome: CallRecord['outcome'] = 'refused';
  private ending: { result?: string; error?: string } = {};
  private span: Span | undefined;

  /** Only a summary of the arguments is kept: a thousand large ones would fill the server's memory. */
  constructor(
    private readonly host: CallHost,
    private readonly fn: ApiFunction,
    request: GuestCall,
  ) {
    this.name = fn.name;
    this.id = request.id;
    this.line = request.line;
    this.args = brief(request.args, ARGS_CHARS);
  }

  start(request: GuestCall): void {
    const context = new HandlerContext(this.host.scope, this.name, (message) => {
      const attempt = this.attempts.at(-1);
      if (attempt?.outcome === 'unknown') attempt.outcome = 'failed';
      this.fail('handler', message, true);
    });
    traced(`yith.call ${this.name}`, (span) => {
      this.span = span;
      void settleThen(
        () => currentCall.run(context, () => this.perform(request, context)),
        () => undefined,
        (thrown) => this.threw(thrown, context),
      );
    });
  }

  /** The call as it stands. One that is still running is given up, so a late result changes nothing. */
  finish(): CallRecord {
    this.settle('cancelled');
    const { name, args, line, outcome, durationMs } = this;
    return { name, effect: this.fn.effect, args, line, outcome, ...this.ending, durationMs };
  }

  private perform(request: GuestCall, context: HandlerContext): Eventually<void> {
    const { limits, options, scope } = this.host;
    if (request.exceeded)
      return this.fail('size-limit', valueLimitText(limits, request.exceeded, 'the argument list'));
    return settleThen(
      () => readArguments(this.fn, request.args, options),
      (checked) => {
        if (!checked.ok) {
          logThrown(scope.logger, this.name, checked.thrown);
          return this.fail('argument', `${problemList(checked.problems)}\n${usage(this.fn)}`);
        }
        const next = (): unknown => this.attempt(checked.value, request, context);
        const hook = options.aroundCall;
        return settleThen(
          hook ? () => this.throughHook(hook, checked.value, async () => next()) : next,
          (value) => this.conclude(value, context),
        );
      },
    );
  }

  /** A hook may call `next` any number of times, and need not wait for it or pass on its failure. */
  private async throughHook(
    hook: NonNullable<LuaServerOptions['aroundCall']>,
    args: unknown[],
    next: () => Promise<unknown>,
  ): Promise<unknown> {
    const started: Promise<unknown>[] = [];
    try {
      const value = await hook(this.described(args), () => {
        const attempt = next();
        started.push(attempt.catch(() => undefined));
        return attempt;
      });
      // A hook that answers from its cache completes the call too.
      if (started.length === 0) this.attempts.push({ outcome: 'completed' });
      return value;
    } finally {
      await Promise.all(started);
    }
  }

  private attempt(args: unknown[], request: GuestCall, context: HandlerContext): unknown {
    if (this.fn.effect !== 'destructive') return this.runHandler(args, context);
    const { approvals, scope } = this.host;
    const question = (): Question => questionFor(this.fn, request.args, scope.signal);
    return approvals.refusal(this.described(args), question).then((refusal) => {
      if (refusal !== undefined) throw new Refusal(refusal);
      return this.runHandler(args, context);
    });
  }

  private runHandler(args: unknown[], context: HandlerContext): unknown {
    if (this.host.scope.ended || this.settled) throw new Refusal('the evaluation has ended.');
    const attempt: Attempt = { outcome: 'unknown' };
    this.attempts.push(attempt);
    return settleThen(
      () => this.fn.invoke(args),
      (value) => {
        // Raised before a hook can take the value for a success.
        context.raiseComplaint();
        attempt.outcome = 'completed';
        return value;
      },
      (thrown) => {
        if (thrown instanceof LuaError && context.complaint === undefined) attempt.outcome = 'failed';
        throw thrown;
      },
    );
  }

  private conclude(value: unknown, context: HandlerContext): Eventually<void> {
    if (this.settled) return;
    context.raiseComplaint();
    if (!this.host.checkResults) return this.succeed(value, []);
    return checkResult(this.fn, value).then((broken) => this.succeed(value, broken));
  }

  private succeed(value: unknown, broken: readonly string[]): void {
    const written = writeResult(this.fn, value, this.host.limits);
    if (!written.ok && written.exceeded) {
      return this.fail('size-limit', valueLimitText(this.host.limits, written.exceeded, 'the result'));
    }
    if (!written.ok || broken.length > 0) {
      const problems = problemList(written.ok ? broken : written.problems);
      this.host.scope.logger.error(`${this.name} returned a result that breaks its declaration: ${problems}`);
      if (!written.ok) logThrown(this.host.scope.logger, this.name, written.thrown);
      const details = this.host.options.maskErrors ? '.' : `: ${problems}`;
      return this.fail(
        'internal',
        `the call ran, but its result has the wrong shape. This is a bug in the server, not in the script${details}`,
      );
    }
    if (!this.settle()) return;
    if (this.fn.effect !== 'read' && written.value !== undefined) {
      this.ending = { result: brief([written.value], RESULT_CHARS) };
    }
    this.host.reply(this.id, { value: written.value });
  }

  private threw(thrown: unknown, context: HandlerContext): void {
    const { scope, options } = this.host;
    const answersAbort =
      scope.ended && (thrown === scope.signal.reason || (thrown as Error | null)?.name === 'AbortError');
    if (!(thrown instanceof LuaError) && !answersAbort) scope.logger.error(`${this.name} threw`, thrown);
    const kind = thrown instanceof Refusal ? 'denied' : 'handler';
    this.fail(kind, exceptionText(thrown, options.maskErrors), context.complaint !== undefined);
  }

  private fail(kind: ErrorKind, text: string, fatal = false): void {
    if (!this.settle(kind)) return;
    const message = shorten(`${this.name}: ${text}`, this.host.limits.outputChars).toWellFormed();
    this.ending = { error: shorten(message, RESULT_CHARS) };
    this.host.failed({ kind, message, line: this.line }, fatal);
    this.host.reply(this.id, { error: message });
  }

  /** True the first time only. */
  private settle(failure?: ErrorKind): boolean {
    if (this.settled) return false;
    this.settled = true;
    this.durationMs = performance.now() - this.startedAt;
    this.outcome =
      WEIGHTIEST_FIRST.find((kind) => this.attempts.some(({ outcome }) => outcome === kind)) ?? 'refused';
    const attributes = {
      'yith.function': this.name,
      'yith.effect': this.fn.effect,
      'yith.outcome': this.outcome,
    };
    this.span?.end(attributes, failure);
    return true;
  }

  private described(args: readonly unknown[]): Call {
    const { auth, signal } = this.host.scope;
    return { name: this.name, effect: this.fn.effect, args, auth, signal };
  }
}
