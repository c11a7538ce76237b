import type { ApiFunction } from '../catalog/model';
import { readArguments } from '../marshal/read-arguments';
import { checkResult, writeResult } from '../marshal/write-result';
import { summary } from '../reference/signature';
import type { Limits } from '../sandbox/limits';
import type { CallReply, GuestCall } from '../sandbox/run';
import { currentCall } from '../service/call-context';
import { LuaError } from '../service/lua-error';
import type { Approvals, Question } from './approvals';
import { argumentLines, brief } from './brief';
import { shorten } from './cut-text';
import { exceptionText, HandlerContext } from './handler-context';
import { logThrown } from './logger';
import type { Call, LuaServerOptions } from './options';
import type { CallRecord, ErrorKind, EvaluationError } from './result';
import type { Scope } from './scope';
import { type Span, traced } from './tracing';
import { valueLimitText } from './wording/limits';
import { problemList, usage } from './wording/script-errors';

const ARGS_CHARS = 300;
const RESULT_CHARS = 500;
const QUESTION_ARG_CHARS = 4000;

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
      if (this.outcome === 'unknown' && !this.settled) this.outcome = 'failed';
      this.fail('handler', message, true);
    });
    traced(`yith.call ${this.name}`, (span) => {
      this.span = span;
      currentCall
        .run(context, () => this.perform(request, context))
        .catch((thrown: unknown) => this.threw(thrown, context));
    });
  }

  /** The call as it stands. One that is still running is given up, so a late result changes nothing. */
  finish(): CallRecord {
    this.settle(this.outcome === 'completed' ? undefined : 'cancelled');
    const { name, args, line, outcome, durationMs } = this;
    return { name, effect: this.fn.effect, args, line, outcome, ...this.ending, durationMs };
  }

  private async perform(request: GuestCall, context: HandlerContext): Promise<void> {
    const { limits, options } = this.host;
    if (request.exceeded)
      return this.fail('size-limit', valueLimitText(limits, request.exceeded, 'the argument list'));
    const checked = await readArguments(this.fn, request.args, options);
    if (!checked.ok) {
      logThrown(this.host.scope.logger, this.name, checked.thrown);
      return this.fail('argument', `${problemList(checked.problems)}\n${usage(this.fn)}`);
    }

    const next = (): Promise<unknown> => this.runHandler(checked.value, request, context);
    const value = await (options.aroundCall
      ? options.aroundCall(this.described(checked.value), next)
      : next());
    if (this.settled) return;
    if (context.complaint !== undefined) return this.fail('handler', complaintText(context), true);
    // A hook that answers from its cache completes the call too.
    if (this.outcome === 'refused') this.outcome = 'completed';
    const broken = this.host.checkResults ? await checkResult(this.fn, value) : [];
    this.succeed(value, broken);
  }

  private async runHandler(args: unknown[], request: GuestCall, context: HandlerContext): Promise<unknown> {
    if (this.fn.effect === 'destructive') {
      const refusal = await this.host.approvals.refusal(this.described(args), () => this.question(request));
      if (refusal !== undefined) throw new Refusal(refusal);
    }
    if (this.host.scope.ended || this.settled) throw new Refusal('the evaluation has ended.');
    this.outcome = 'unknown';
    try {
      const value = await this.fn.invoke(args);
      if (context.complaint !== undefined) throw new LuaError(complaintText(context));
      if (!this.settled) this.outcome = 'completed';
      return value;
    } catch (thrown) {
      if (thrown instanceof LuaError && context.complaint === undefined && !this.settled)
        this.outcome = 'failed';
      throw thrown;
    }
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

  private question({ args }: GuestCall): Question {
    return {
      name: this.name,
      summary: summary(this.fn.description),
      args: argumentLines(this.fn, args, QUESTION_ARG_CHARS),
      signal: this.host.scope.signal,
    };
  }
}

function complaintText(context: HandlerContext): string {
  return context.complaint?.trim() || 'the call failed.';
}
