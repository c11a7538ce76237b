import { isThenable } from '../marshal/value-forms';

/** A value now, or a promise of one. Promises would be a tenth of the cost of a call that needs none. */
export type Eventually<Value> = Value | PromiseLike<Value>;

/** Like `then`, but runs at once, and makes no promise, when `work` does not. */
export function settleThen<Value, Result>(
  work: () => Eventually<Value>,
  onValue: (value: Value) => Eventually<Result>,
  onError?: (thrown: unknown) => Result,
): Eventually<Result> {
  let value: Eventually<Value>;
  try {
    value = work();
  } catch (thrown) {
    if (onError === undefined) throw thrown;
    return onError(thrown);
  }
  return isThenable(value)
    ? Promise.resolve(value as PromiseLike<Value>).then(onValue, onError)
    : onValue(value);
}
