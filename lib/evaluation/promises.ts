import { isThenable } from '../marshal/value-forms';

/** A value now, or a promise of one. Promises would be a tenth of the cost of a call that needs none. */
export type MaybePromise<Value> = Value | PromiseLike<Value>;

/** Like `then`, but if `work` makes no promise, this goes on at once and makes none either. */
export function andThen<Value, Result>(
  work: () => MaybePromise<Value>,
  onValue: (value: Value) => MaybePromise<Result>,
  onError?: (thrown: unknown) => Result,
): MaybePromise<Result> {
  let value: MaybePromise<Value>;
  let isPromised: boolean;
  try {
    value = work();
    // Even looking for `then` can throw.
    isPromised = isThenable(value);
  } catch (thrown) {
    if (onError === undefined) throw thrown;
    return onError(thrown);
  }
  return isPromised
    ? Promise.resolve(value as PromiseLike<Value>).then(onValue, onError)
    : onValue(value as Value);
}

/** Settles as `work` does, or resolves to nothing as soon as the signal has fired. The work itself goes on. */
export function untilAborted<Result>(
  work: Promise<Result>,
  signal: AbortSignal | undefined,
): Promise<Result | undefined> {
  if (signal === undefined) return work;
  return new Promise((resolve, reject) => {
    const giveUp = (): void => resolve(undefined);
    if (signal.aborted) giveUp();
    signal.addEventListener('abort', giveUp, { once: true });
    void work.then(resolve, reject).finally(() => signal.removeEventListener('abort', giveUp));
  });
}

/** Settles as `work` does, or resolves to nothing after `ms`. */
export function within<Result>(ms: number, work: Promise<Result>): Promise<Result | undefined> {
  const late = new AbortController();
  const timer = setTimeout(() => late.abort(), ms);
  return untilAborted(work, late.signal).finally(() => clearTimeout(timer));
}
