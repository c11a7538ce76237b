import type { ExecutionContext, NestInterceptor } from '@nestjs/common';
import { AsyncResource } from 'node:async_hooks';
import { defer, lastValueFrom, map, mergeAll, type Observable, tap } from 'rxjs';
import { UncertainError } from '../service/lua-error';
import { scriptErrorOf } from '../service/script-error';
import { messageOf } from '../service/thrown';

/** Runs a handler inside interceptors, which may repeat it, replace its result, or fail while it runs. */
export async function intercept(
  interceptors: readonly NestInterceptor[],
  context: ExecutionContext,
  handle: () => Promise<unknown>,
): Promise<unknown> {
  if (interceptors.length === 0) return handle();
  let [runs, failures] = [0, 0];
  const run = (): Promise<unknown> => {
    runs += 1;
    return handle().catch((error: unknown) => {
      failures += 1;
      throw error;
    });
  };
  const from = (index: number): Observable<unknown> => {
    const interceptor = interceptors[index];
    // An interceptor may subscribe from a callback that has lost the call's context.
    if (interceptor === undefined) return defer(AsyncResource.bind(run));
    let inner: { value: unknown } | undefined;
    const next = { handle: () => from(index + 1).pipe(tap((value) => (inner = { value }))) };
    return defer(AsyncResource.bind(async () => interceptor.intercept(context, next))).pipe(
      mergeAll(),
      map((outer) => (inner && isEnvelope(outer, inner.value) ? inner.value : outer)),
    );
  };
  try {
    return await lastValueFrom(from(0), { defaultValue: undefined });
  } catch (error) {
    // An error can say that nothing was changed only if no handler ran, or the one that did failed.
    if (runs === 0 || (runs === 1 && failures === 1)) throw error;
    const meant = scriptErrorOf(error);
    throw meant ? new UncertainError(meant.message) : new Error(messageOf(error), { cause: error });
  }
}

/** As in `{ data: result, status: 'ok' }`. A script is promised the result itself. */
function isEnvelope(outer: unknown, inner: unknown): boolean {
  return (
    typeof outer === 'object' &&
    outer !== null &&
    !Array.isArray(outer) &&
    outer !== inner &&
    (inner === undefined || Object.values(outer).includes(inner))
  );
}
