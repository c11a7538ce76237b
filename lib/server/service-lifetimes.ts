import { isFoundLate } from '../catalog/function-source';
import type { Logger } from '../evaluation/options';
import type { LuaService } from '../service/lua-service';

/** Starts services in order, and stops those that have started in reverse. */
export class ServiceLifetimes {
  private readonly started: LuaService[] = [];
  /** The service that is waiting for another server, which closing must not wait for. */
  private mounting: LuaService | undefined;
  private interrupted = false;

  constructor(
    private readonly services: readonly LuaService[],
    private readonly logger: Logger,
  ) {}

  async start(): Promise<void> {
    for (const service of this.services) {
      this.mounting = isFoundLate(service) ? service : undefined;
      if (this.mounting && this.interrupted) throw new Error('The server was closed while it was starting.');
      await service.onStart();
      this.started.push(service);
    }
    this.mounting = undefined;
  }

  /** Gives up on any other server that a start is waiting for, or has yet to reach. */
  async interrupt(): Promise<void> {
    this.interrupted = true;
    await this.mounting?.onStop();
  }

  async stop(): Promise<void> {
    for (let service; (service = this.started.pop());) {
      try {
        await service.onStop();
      } catch (error) {
        this.logger.error(`${service.constructor.name}.onStop threw`, error);
      }
    }
  }
}
