import type { ApiFunction } from '../catalog/model';
import type { CallRecord, ErrorKind, EvaluationError } from '../reply/result';
import { summarize, summarizeJson } from '../reply/summarize-values';
import type { GuestCall } from '../sandbox/run';
import type { Effect } from '../service/effect';
import type { JsonPieces } from '../slices/json-text';
import { shorten } from '../text/cut-text';
import type { Span } from './environment';

const ARGS_CHARS = 300;
const RESULT_CHARS = 500;

/** One run of the handler. */
interface Attempt {
  outcome: CallRecord['outcome'];
}

/** A retry that fails does not undo what an earlier attempt may have done, so the first of these that occurs counts. */
const OUTCOME_PRECEDENCE = ['completed', 'unknown', 'failed'] as const;

/** What has happened to one call, from which its record is made. The first ending stands. */
export class CallLog {
  readonly name: string;
  readonly line: number | undefined;
  settled = false;
  span: Span | undefined;
  private readonly effect: Effect;
  private readonly args: string;
  private readonly startedAt = performance.now();
  private durationMs = 0;
  private readonly attempts: Attempt[] = [];
  private outcome: CallRecord['outcome'] = 'refused';
  private ending: { result?: string; error?: string } = {};

  /** Only a summary of the arguments is kept: a thousand large ones would fill the server's memory. */
  constructor(fn: ApiFunction, request: GuestCall) {
    this.name = fn.name;
    this.effect = fn.effect;
    this.line = request.line;
    this.args = summarize(request.args, ARGS_CHARS);
  }

  /** The handler is about to run. Until more is known, it may or may not have taken effect. */
  beginAttempt(): Attempt {
    const attempt: Attempt = { outcome: 'unknown' };
    this.attempts.push(attempt);
    return attempt;
  }

  /** The running handler has given up on purpose. */
  abortAttempt(): void {
    const attempt = this.attempts.at(-1);
    if (attempt?.outcome === 'unknown') attempt.outcome = 'failed';
  }

  succeed(value: JsonPieces | undefined): void {
    this.settle();
    if (this.effect !== 'read' && value !== undefined)
      this.ending = { result: summarizeJson(value, RESULT_CHARS) };
  }

  fail({ kind, message }: EvaluationError): void {
    this.settle(kind);
    this.ending = { error: shorten(message, RESULT_CHARS) };
  }

  /** The call as it stands. One that is still running is given up, so a late result changes nothing. */
  finish(): CallRecord {
    if (!this.settled) this.settle('cancelled');
    const { name, effect, args, line, outcome, durationMs } = this;
    return { name, effect, args, line, outcome, ...this.ending, durationMs };
  }

  private settle(failure?: ErrorKind): void {
    this.settled = true;
    this.durationMs = performance.now() - this.startedAt;
    this.outcome =
      OUTCOME_PRECEDENCE.find((kind) => this.attempts.some(({ outcome }) => outcome === kind)) ?? 'refused';
    this.span?.end(
      { 'yith.function': this.name, 'yith.effect': this.effect, 'yith.outcome': this.outcome },
      failure,
    );
  }
}
