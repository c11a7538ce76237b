import { inSlices, shouldPause, type Work } from '../slices/work';

/** Each lookup is short, but a script or a client can ask for hundreds at once. */
export async function inItsTurn<Result>(lookup: () => Result): Promise<Result> {
  function* work(): Work<Result> {
    if (shouldPause(Infinity)) yield;
    return lookup();
  }
  return inSlices(work());
}
