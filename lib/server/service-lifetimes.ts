import { AsyncLocalStorage } from 'node:async_hooks';
import { isFoundLate } from '../catalog/function-source';
import { contain } from '../evaluation/exceptions';
import type { Logger } from '../evaluation/options';
import type { LuaService } from '../service/lua-service';

/** How long an `onStart` that has used the server may take to return, before it counts as waiting for that use. */
const DEADLOCK_MS = 1000;

/** Starts services in order, and stops those that have started in reverse. */
export class ServiceLifetimes {
  private readonly started: LuaService[] = [];
  /** The service that is waiting for another server, which closing must not wait for. */
  private mounting: LuaService | undefined;
  private interrupted = false;
  private current: LuaService | undefined;
  /** The service whose `onStart` the running code comes from. */
  private readonly origin = new AsyncLocalStorage<LuaService>();

  constructor(
    private readonly services: readonly LuaService[],
    private readonly logger: Logger,
  ) {}

  async start(): Promise<void> {
    try {
      // An `onStart` that uses the server must find this start under way, and not begin another.
      await Promise.resolve();
      for (const service of this.services) {
        this.mounting = isFoundLate(service) ? service : undefined;
        if (this.mounting && this.interrupted)
          throw new Error('The server was closed while it was starting.');
        this.current = service;
        await this.origin.run(service, () => service.onStart());
        this.started.push(service);
      }
      this.mounting = undefined;
    } finally {
      this.current = undefined;
      this.origin.disable();
    }
  }

  /** Settles as `starting` does, but rejects if the caller is an `onStart` that the start is waiting for. */
  unlessDeadlocked(starting: Promise<void>): Promise<void> {
    const service = this.current && this.origin.getStore();
    if (service === undefined) return starting;
    return new Promise((resolve, reject) => {
      const message =
        `${service.constructor.name}.onStart is waiting for a script or tool, which cannot run until every ` +
        'onStart has returned. Call your own methods there, or use the server after it has started.';
      const timer = setTimeout(() => this.current === service && reject(new Error(message)), DEADLOCK_MS);
      void starting.then(resolve, reject).finally(() => clearTimeout(timer));
    });
  }

  /** Gives up on any other server that a start is waiting for, or has yet to reach. */
  async interrupt(): Promise<void> {
    this.interrupted = true;
    await this.mounting?.onStop();
  }

  async stop(): Promise<void> {
    for (let service: LuaService | undefined; (service = this.started.pop());) {
      await contain(() => service?.onStop(), this.logger, `${service.constructor.name}.onStop`);
    }
  }
}
