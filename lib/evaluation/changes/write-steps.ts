// The steps of a call that serve a resume, a preview and a plan.
import { doubtText, LOST_RESULT } from '../../reply/change-texts';
import type { GuestCall } from '../../sandbox/run';
import type { JsonPieces } from '../../slices/json-text';
import { type ActiveCall, CallFailure, checkWanted, inOrder, type Step } from '../active-call';
import { andThen, type MaybePromise } from '../promises';
import { type Fingerprint, fingerprintOf } from './fingerprint';

/** A recorded write is answered before its guards and validators, which would judge it by its own effects. */
export function journalled(
  inner: Step<GuestCall, JsonPieces | undefined>,
): Step<GuestCall, JsonPieces | undefined> {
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
      const message = doubtText(log, verdict.entry, verdict.entry.whole === fingerprint.whole);
      call.stop({ kind: 'denied', message, line: request.line });
      throw new CallFailure('denied', message);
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

export function unlessPreviewed<Out>(inner: Step<unknown[], Out>): Step<unknown[], Out | undefined> {
  return (call, args) => {
    if (!call.changes.isPreview || call.fn.effect === 'read') return inner(call, args);
    return void call.changes.withhold(call.log, call.fn, call.request);
  };
}

export function withPlan<Out>(inner: Step<unknown[], Out>): Step<unknown[], Out> {
  return (call, args) => {
    if (call.fn.effect === 'read' || !call.approvals.canAsk) return inner(call, args);
    return andThen(
      () => call.changes.planFor(call.log),
      (plan) => inner(Object.assign(call, { plan }), args),
    );
  };
}
