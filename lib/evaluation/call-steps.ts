import type { ApiFunction } from '../catalog/model';
import { readArguments } from '../marshal/read-arguments';
import { checkResult } from '../marshal/write-result';
import { valueLimitText } from '../reply/limit-errors';
import { doubtError, LOST_RESULT } from '../reply/change-texts';
import type { ErrorKind, EvaluationError } from '../reply/result';
import { problemList, usage } from '../reply/script-errors';
import type { GuestCall } from '../sandbox/run';
import { LuaError, UncertainError } from '../service/lua-error';
import { scriptErrorOf } from '../service/script-error';
import type { JsonPieces } from '../slices/json-text';
import { parsedResults, plainTables } from '../slices/plain-tables';
import { inSlices, type Work } from '../slices/work';
import { Approvals } from './approvals';
import { CallLog } from './call-log';
import type { Changes } from './changes/changes';
import { type Fingerprint, fingerprintOf } from './changes/fingerprint';
import type { Plan } from './changes/plan';
import type { CallOptions, Environment } from './environment';
import { isFault, logThrown } from './exceptions';
import { HandlerContext } from './handler-context';
import type { Call } from './options';
import { andThen, type MaybePromise } from './promises';
import { type Question, questionFor } from './question';
import { SharedContext } from './shared-context';

/** The steps of every call, in order. Each hands its result to the next, or throws to end the call. */
export const performCall: Step<GuestCall, JsonPieces | undefined> = journalled(
  onceAdmitted(
    chain(
      checkArguments,
      unlessPreviewed(withPlan(chain(withinHook(onceApproved(runHandler)), writeResult))),
    ),
  ),
);

/** All that the steps know of one call. */
export interface ActiveCall {
  readonly fn: ApiFunction;
  readonly request: GuestCall;
  readonly context: HandlerContext;
  readonly log: CallLog;
  readonly environment: Environment;
  readonly shared: SharedContext;
  readonly approvals: Approvals;
  readonly changes: Changes;
  /** The plan that has this call in it. */
  plan?: Plan;
  /** Ends the evaluation. */
  stop(error: EvaluationError): void;
  /** A handler has thrown what a database may have, which can leave a transaction half done or aborted. */
  faulted(): void;
  /** Also hold the result to its declared constraints. */
  readonly checkResults: boolean;
  /** Stops the script's clock and starts the call's own. It gives the function that undoes this. */
  timeCall(log: CallLog, timeoutMs: number): () => void;
  /** What the author's code threw, as an error for the script, if it is one. */
  meaningOf(thrown: unknown): LuaError | undefined;
  /** Keeps the script's further calls back until `work` has settled. */
  holdCalls(work: Promise<unknown>): void;
  /** Frees the room of another server's reply. A hook may keep that reply while it waits for another. */
  releaseReply(): void;
}

/** Ends a call for a reason of our own. Anything else that a step throws comes from the author's code. */
export class CallFailure extends LuaError {
  constructor(
    readonly kind: ErrorKind,
    message: string,
  ) {
    super(message);
  }
}

type Step<In, Out> = (call: ActiveCall, input: In) => MaybePromise<Out>;

/** A recorded write is answered before its guards and validators, which would judge it by its own effects. */
function journalled(inner: Step<GuestCall, JsonPieces | undefined>): Step<GuestCall, JsonPieces | undefined> {
  const write = (
    call: ActiveCall,
    request: GuestCall,
    fingerprint: Fingerprint,
  ): MaybePromise<JsonPieces | undefined> => {
    const { log, changes } = call;
    checkWanted(call);
    const verdict = changes.begin(log, fingerprint);
    if (verdict.kind === 'new') return inner(call, request);
    if (verdict.kind === 'doubt') {
      const error = doubtError(log, verdict.entry, verdict.entry.whole === fingerprint.whole, request.line);
      call.stop(error);
      throw new CallFailure(error.kind, error.message);
    }
    log.flags.replayed = true;
    log.beginAttempt().outcome = 'completed';
    const { result } = verdict.entry;
    if (result === undefined) throw new CallFailure('size-limit', LOST_RESULT);
    return result === '' ? undefined : [result];
  };
  return (call, request) => {
    const isRead = call.fn.effect === 'read';
    if (request.exceeded || (isRead && !call.changes.isResuming)) return inner(call, request);
    return andThen(
      () =>
        isRead
          ? inner(call, request)
          : andThen(
              () => inOrder(call, fingerprintOf(request.args)),
              (found) => write(call, request, found),
            ),
      (json) =>
        andThen(
          () => call.changes.heard(call.log, json),
          () => json,
        ),
    );
  };
}

function unlessPreviewed<Out>(inner: Step<unknown[], Out>): Step<unknown[], Out | undefined> {
  return (call, args) => {
    if (!call.changes.isPreview || call.fn.effect === 'read') return inner(call, args);
    return void call.changes.withhold(call.log, call.fn, call.request);
  };
}

function withPlan<Out>(inner: Step<unknown[], Out>): Step<unknown[], Out> {
  return (call, args) => {
    if (call.fn.effect === 'read' || !call.approvals.canAsk) return inner(call, args);
    return andThen(
      () => call.changes.planWith(call.log),
      (plan) => inner(Object.assign(call, { plan }), args),
    );
  };
}

/** Guards come first, since a validator may look into a database and tell what it found. */
function onceAdmitted<Out>(inner: Step<GuestCall, Out>): Step<GuestCall, Out> {
  return (call, request) => {
    if (call.fn.admit === undefined || request.exceeded) return inner(call, request);
    return call.fn.admit(request.args).then(
      (admitted) => admitted(() => inner(call, request)),
      (thrown: unknown) => {
        const meant = call.meaningOf(thrown);
        throw meant && !isFault(thrown, meant) ? new CallFailure('denied', meant.message) : thrown;
      },
    );
  };
}

function checkArguments(call: ActiveCall, { args, exceeded, after }: GuestCall): MaybePromise<unknown[]> {
  const { fn, environment } = call;
  if (after !== undefined && fn.effect !== 'read')
    throw new CallFailure(
      'argument',
      'all_pages repeats only functions that read, so the call was not made.',
    );
  if (exceeded)
    throw new CallFailure('size-limit', valueLimitText(environment.limits, exceeded, 'the argument list'));
  return andThen(
    () => inOrder(call, readArguments(fn, args, environment.options)),
    (checked) => {
      if (checked.ok) return checked.value;
      logThrown(environment.logger, fn.name, checked.thrown);
      throw new CallFailure(
        'argument',
        `${problemList(checked.problems)}\n${usage(fn, environment.catalog)}`,
      );
    },
  );
}

/** A call with large arguments is not overtaken by the script's next, unless it waits for an async validator. */
function inOrder<Result>(call: ActiveCall, work: Work<Result>): MaybePromise<Result> {
  let [hasWaited, letOthersGo] = [false, (): void => undefined];
  const onWait = (): void => {
    hasWaited = true;
    letOthersGo();
  };
  const result = inSlices(work, { checkWanted: () => checkWanted(call), onWait });
  if (!(result instanceof Promise) || hasWaited) return result;
  // The turn's delay lets this call's handler start first.
  call.holdCalls(new Promise((resolve) => (letOthersGo = () => void setImmediate(resolve))));
  return result.finally(letOthersGo);
}

/** The author's `aroundCall` may run the inner steps any number of times, and need not wait for them. */
function withinHook(inner: Step<unknown[], unknown>): Step<unknown[], unknown> {
  const runHook = async (
    hook: NonNullable<CallOptions['aroundCall']>,
    call: ActiveCall,
    args: unknown[],
  ): Promise<unknown> => {
    const started: Promise<unknown>[] = [];
    try {
      const value = await hook(describe(call, args), () => {
        const attempt = (async () => inner(call, args))().finally(call.releaseReply);
        started.push(attempt.catch(() => undefined));
        return attempt;
      });
      // A hook that answers from its cache completes the call too.
      if (started.length === 0) call.log.beginAttempt().outcome = 'completed';
      return value;
    } finally {
      await Promise.all(started);
    }
  };
  return (call, args) => {
    const hook = call.environment.options.aroundCall;
    return hook ? runHook(hook, call, args) : inner(call, args);
  };
}

/** The inner step starts before the next call is decided on, so a policy such as a quota sees what it did. */
function onceApproved(inner: Step<unknown[], unknown>): Step<unknown[], unknown> {
  return (call, args) => {
    const { fn, request, approvals, shared } = call;
    // A plan covers one run of the handler, and not the retries of a hook.
    const { plan } = call;
    call.plan = undefined;
    if (fn.effect !== 'destructive' && plan === undefined) return inner(call, args);
    const question = (): Question => questionFor(fn, request.args, shared.signal);
    return approvals.refusal(describe(call, args), question, plan).then((refusal) => {
      const fate = call.log.mayHaveWritten
        ? 'repeated, though an earlier attempt may have taken effect'
        : 'made';
      if (refusal !== undefined) throw new CallFailure('denied', refusal(`was not ${fate}`));
      return inner(call, args);
    });
  };
}

function runHandler(call: ActiveCall, args: unknown[]): unknown {
  const { fn, context, log } = call;
  checkWanted(call);
  const attempt = log.beginAttempt();
  const endTiming = fn.timeoutMs === undefined ? undefined : call.timeCall(log, fn.timeoutMs);
  return andThen(
    () => fn.invoke(args),
    (value) => {
      attempt.isRunning = false;
      endTiming?.();
      // A handler that used eprint has failed, and the hook must not take its value for a success.
      context.raiseComplaint();
      attempt.outcome = 'completed';
      if (!call.environment.options.aroundCall || !parsedResults.has(value as object)) return value;
      return inSlices(plainTables(value), { checkWanted: () => checkWanted(call) });
    },
    (thrown) => {
      attempt.isRunning = false;
      endTiming?.();
      const meant = call.meaningOf(thrown);
      const unmapped = scriptErrorOf(thrown);
      if (unmapped === undefined || unmapped instanceof UncertainError) call.faulted();
      const isUnmade = meant !== undefined && (fn.effect === 'read' || !(meant instanceof UncertainError));
      // A handler that gives up because the evaluation has ended may have done its work by then.
      const isSure = isUnmade && context.complaint === undefined && !call.shared.ended;
      if (isSure && attempt.outcome === 'unknown') attempt.outcome = 'failed';
      throw thrown;
    },
  );
}

function writeResult(call: ActiveCall, value: unknown): MaybePromise<JsonPieces | undefined> {
  if (call.log.settled) return undefined;
  call.context.raiseComplaint();
  const options = { checkWanted: () => checkWanted(call), readsLiveValue: true };
  const json = inSlices(resultAsJson(call, value), options);
  // Otherwise the script's next calls could make large results faster than they are written.
  if (json instanceof Promise) call.holdCalls(json);
  return json;
}

function* resultAsJson(call: ActiveCall, value: unknown): Work<JsonPieces | undefined> {
  const { fn, environment } = call;
  const { limits, logger, options } = environment;
  const broken = call.checkResults ? yield* checkResult(fn, value) : [];
  const written = yield* fn.binding.writeResult(value, limits);
  if (written.ok && !call.checkResults) environment.observe(fn, value);
  if (written.ok && broken.length === 0) return written.value;
  if (!written.ok && written.exceeded) {
    throw new CallFailure('size-limit', valueLimitText(limits, written.exceeded, 'the result'));
  }
  const problems = problemList(written.ok ? broken : written.problems);
  logger.error(`${fn.name} returned a result that breaks its declaration: ${problems}`);
  if (!written.ok) logThrown(logger, fn.name, written.thrown);
  const details = options.maskErrors ? '.' : `: ${problems}`;
  throw new CallFailure(
    'internal',
    `the call ran, but its result has the wrong shape. This is a bug in the server, not in the script${details}`,
  );
}

function checkWanted({ log, shared }: ActiveCall): void {
  if (shared.ended || log.settled) throw new CallFailure('denied', 'the evaluation has ended.');
}

function describe({ fn, shared, request }: ActiveCall, own: readonly unknown[]): Call {
  // The pages of one list have the same arguments, and a cache must not answer one with another.
  const args = request.after === undefined ? own : [...own, { page: globalThis.crypto.randomUUID() }];
  return { name: fn.name, effect: fn.effect, args, auth: shared.auth, signal: shared.signal };
}

/** Joins two steps into one. It makes a promise only after a step that has made one. */
function chain<A, B, C>(first: Step<A, B>, second: Step<B, C>): Step<A, C> {
  return (call, input) =>
    andThen(
      () => first(call, input),
      (value) => second(call, value),
    );
}
