import type { LuaService } from '../service/lua-service';
import type { SchemaFunction } from '../sources/schema/schema-service';

/** How a service whose functions are described by JSON Schemas presents itself to the catalog. */
export type SchemaSource = AuthoredSource | MountedSource;

/** The options of a `SchemaService`, not yet checked. */
export interface AuthoredSource {
  readonly kind: 'authored';
  readonly options: unknown;
}

/** Another server's functions. That server checks its own arguments and answers for its own results. */
export interface MountedSource {
  readonly kind: 'mounted';
  /** What messages call the service. */
  readonly place: string;
  readonly description: string;
  /** Absent until the service has started. */
  readonly functions?: readonly MountedFunction[];
  /** Each reads as a sentence after `place`. */
  readonly problems: readonly string[];
}

export interface MountedFunction {
  /** The name that the other server uses. */
  readonly original: string;
  readonly definition: SchemaFunction;
}

/** Kept beside the services, so that nothing of it is part of their public classes. */
export const schemaSources = new WeakMap<LuaService, SchemaSource>();

/** Whether the service's functions are known only once it has started. */
export function isMounted(service: LuaService): boolean {
  return schemaSources.get(service)?.kind === 'mounted';
}
