import { AsyncResource } from 'node:async_hooks';
import type { VisibleCatalog } from '../catalog/visible-catalogs';
import { nilNote, recordAsListNote, silentHabitNote } from '../reply/hints/silent-habits';
import * as limitErrors from '../reply/limit-errors';
import { replyText } from '../reply/reply-text';
import type { EvaluationError, EvaluationResult } from '../reply/result';
import type { Limits } from '../sandbox/limits';
import type { CallReply, GuestCall, Outcome, Run } from '../sandbox/run';
import type { SandboxPool } from '../sandbox/sandbox-pool';
import { ApiCall, type CallHost } from './api-call';
import { Approvals, type Asker } from './approvals';
import { Clock } from './clock';
import { type Circumstances, type Ending, endingOf, withFatal } from './explain-outcome';
import type { EvaluateOptions, LuaServerOptions } from './options';
import { Scope } from './shared-context';
import { unwrapScript } from './unwrap-script';

const HEARTBEAT_MS = 2000;
const FAILURES_KEPT = 50;

/** The options that transports and commands have beyond the public ones. */
export interface RunOptions extends EvaluateOptions {
  readonly ask?: Asker;
  /** Only compile, and resolve to the names of the functions that the script may call as `value`. */
  readonly compileOnly?: boolean;
  readonly checkResults?: boolean;
  readonly readOnly?: boolean;
}

/** What an evaluation needs from its server. */
export interface Setting extends Circumstances {
  readonly pool: SandboxPool;
  readonly catalog: VisibleCatalog;
}

/** One run of one script. */
export class Evaluation implements CallHost {
  readonly scope: Scope;
  readonly limits: Limits;
  readonly options: LuaServerOptions;
  readonly approvals: Approvals;
  readonly checkResults: boolean;
  private readonly clock: Clock;
  private readonly calls: ApiCall[] = [];
  private readonly failures: EvaluationError[] = [];
  private fatal: EvaluationError | undefined;
  private interruption: EvaluationError | undefined;
  private run: Run | undefined;
  private note: string | undefined;

  constructor(
    private readonly setting: Setting,
    private readonly runOptions: RunOptions,
  ) {
    this.limits = setting.limits;
    this.options = setting.options;
    this.checkResults = runOptions.checkResults ?? false;
    this.scope = new Scope(this.limits, setting.logger, runOptions);
    this.clock = new Clock(this.limits.timeoutMs, () =>
      this.interrupt(limitErrors.timeoutError(this.limits, this.waiting())),
    );
    this.approvals = new Approvals(this.clock, this.options.approve, runOptions.ask);
  }

  async evaluate(code: string): Promise<EvaluationResult> {
    const { signal, onProgress } = this.runOptions;
    const cancel = (): void => this.cancel('the evaluation was cancelled');
    if (signal?.aborted) cancel();
    if (Buffer.byteLength(code) > this.limits.codeBytes)
      this.interrupt(limitErrors.codeSizeError(this.limits));
    if (this.interruption) return this.result({ values: [], error: this.interruption });

    const script = unwrapScript(code);
    const heartbeat = onProgress && this.startHeartbeat();
    signal?.addEventListener('abort', cancel);
    const outcome = await this.execute(script);
    signal?.removeEventListener('abort', cancel);
    clearInterval(heartbeat);
    this.clock.stop();

    if (outcome.kind === 'returned' || outcome.kind === 'runtime') this.note ??= silentHabitNote(script);
    if (this.waiting().length > 0)
      this.scope.abort(new DOMException('The evaluation has ended', 'AbortError'));
    if (this.interruption) return this.result({ values: [], error: this.interruption });
    const ending = endingOf(outcome, script, this.failures, this.setting);
    const showsNil = ending.values.includes(undefined) || /\bnil\b/.test(this.scope.output.text);
    if (showsNil && ending.error === undefined) this.note ??= nilNote(script);
    return this.result(ending);
  }

  cancel(cause: string): void {
    this.interrupt(limitErrors.cancelledError(cause, this.waiting()));
  }

  reply(id: number, reply: CallReply): void {
    this.run?.reply(id, reply);
  }

  failed(error: EvaluationError, fatal: boolean): void {
    if (fatal) this.fatal ??= error;
    if (this.failures.push(error) > FAILURES_KEPT) this.failures.shift();
  }

  private execute(script: string): Promise<Outcome> {
    const { pool, catalog } = this.setting;
    // A sandbox's pipe outlives evaluations, so its events carry the async context of some earlier caller.
    const caller = new AsyncResource('Evaluation');
    this.run = pool.run(
      { code: script, functions: catalog.apiNames, compileOnly: this.runOptions.compileOnly },
      {
        started: () => caller.runInAsyncScope(() => this.clock.run()),
        print: (text, skipped) => this.scope.output.print(text, skipped),
        call: (request) => caller.runInAsyncScope(() => this.dispatch(request)),
        aborted: (message, line) => this.failed({ kind: 'handler', message, line }, true),
        recordAsList: (field, line) => (this.note = recordAsListNote(field, line)),
      },
    );
    return this.run.outcome;
  }

  private dispatch(request: GuestCall): void {
    if (this.calls.length >= this.limits.maxCalls) {
      return this.interrupt(limitErrors.callLimitError(this.limits, request.line));
    }
    const fn = this.setting.catalog.functions.get(request.name);
    if (fn?.kind !== 'api') {
      // A sandbox binds only what its caller may use, so this one can no longer be trusted.
      return this.interrupt({ kind: 'denied', message: 'the script called a function that it may not use.' });
    }
    const call = new ApiCall(this, fn, request);
    this.calls.push(call);
    call.start(request);
  }

  /** Ends the run from outside. The first cause stands. */
  private interrupt(error: EvaluationError): void {
    if (this.scope.ended) return;
    this.interruption = error;
    this.clock.stop();
    this.run?.stop();
    // A handler that answers the signal with an error of its own has not thereby undone its work.
    for (const call of this.waiting()) call.finish();
    this.scope.abort(
      new DOMException(error.message, error.kind === 'timeout' ? 'TimeoutError' : 'AbortError'),
    );
  }

  private waiting(): ApiCall[] {
    return this.calls.filter((call) => !call.settled);
  }

  private startHeartbeat(): NodeJS.Timeout {
    const start = performance.now();
    return setInterval(() => {
      const seconds = Math.round((performance.now() - start) / 1000);
      const [waiting] = this.waiting();
      const state = waiting ? `, waiting for ${waiting.name}` : '';
      this.scope.progress({ message: `running for ${seconds} s, ${this.calls.length} API calls${state}` });
    }, HEARTBEAT_MS);
  }

  private async result({ values, error: ownError }: Ending): Promise<EvaluationResult> {
    const calls = this.calls.map((call) => call.finish());
    await this.scope.end();
    const error = withFatal(ownError, this.fatal);
    const { output } = this.scope;
    return {
      ok: error === undefined,
      text: replyText({ output, values, error, calls, note: this.note }, this.limits.outputChars),
      output: output.text,
      value: values[0],
      ...(error && { error }),
      calls,
      images: output.images,
    };
  }
}
