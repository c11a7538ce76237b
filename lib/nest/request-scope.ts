import { type ContextId, ContextIdFactory, type ModuleRef } from '@nestjs/core';
import type { HandlerContext } from '../evaluation/handler-context';
import type { SharedContext } from '../evaluation/shared-context';
import { currentCall } from '../service/call-context';
import { appRequestOf } from './mount';

const scopes = new WeakMap<SharedContext, RequestScope>();

/** What Nest takes for one request: an evaluation, or a prompt. */
export class RequestScope {
  /** The caller's. Without HTTP it is one that has no credentials but `user`. */
  private readonly request: object;
  private readonly requests = new WeakMap<object, object>();
  private latest: object;
  private readonly made = new Map<object, Promise<unknown>>();
  private knownId: ContextId | undefined;

  private constructor(
    private readonly shared: SharedContext,
    private readonly moduleRef: ModuleRef,
  ) {
    const { request, auth } = shared;
    this.latest = this.request = request
      ? appRequestOf(request)
      : { method: 'POST', url: '', headers: {}, user: auth };
  }

  /** The scope of the call in progress. */
  static current(moduleRef: ModuleRef): RequestScope {
    const { shared } = currentCall.getStore() as HandlerContext;
    const scope = scopes.get(shared) ?? new RequestScope(shared, moduleRef);
    scopes.set(shared, scope);
    return scope;
  }

  /** The caller's request with `parts` of this call's own. What a guard sets on it stays apart from other calls. */
  beginCall(parts: object): void {
    const request = Object.create(this.request, Object.getOwnPropertyDescriptors(parts)) as object;
    this.requests.set(currentCall.getStore() as object, (this.latest = request));
  }

  get callRequest(): object {
    return this.requests.get(currentCall.getStore() as object) ?? this.latest;
  }

  get contextId(): ContextId {
    if (this.knownId) return this.knownId;
    // A provider injects REQUEST once, and must still find there what each call's guards have set.
    const request = new Proxy(Object.create(Object.getPrototypeOf(this.request) as object) as object, {
      get: (_target, key): unknown => Reflect.get(this.callRequest, key),
      set: (_target, key, value) => Reflect.set(this.callRequest, key, value),
      has: (_target, key) => key in this.callRequest,
    });
    this.knownId = ContextIdFactory.create();
    this.moduleRef.registerRequestByContextId(request, this.knownId);
    return this.knownId;
  }

  once<T>(key: object, make: () => Promise<T>): Promise<T> {
    const made = this.made.get(key) ?? make();
    this.made.set(key, made);
    return made as Promise<T>;
  }

  defer(cleanUp: () => unknown): void {
    this.shared.defer(cleanUp);
  }
}
