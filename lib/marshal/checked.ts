import type { Failure } from './walk';

/** A value that passed its checks, or one line for each thing that is wrong with it. */
export type Checked<T> = { ok: true; value: T } | Failure;
