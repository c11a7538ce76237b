import type { LuaService } from '../service/lua-service';
import type { ServicePart } from './service-part';
import type { ShapeNames } from './shape-names';

/** Where the functions of a service come from, when they are not its decorated methods. */
export interface FunctionSource {
  /** Set when they are known only once the service has started, because another server has to list them. */
  readonly isFoundLate: boolean;
  /** What the service adds to the catalog, as far as that is known now. */
  reflect(names: ShapeNames): ServicePart;
}

/** Kept beside the services, so that a source is no part of their public classes. */
export const functionSources = new WeakMap<LuaService, FunctionSource>();

export function isFoundLate(service: LuaService): boolean {
  return functionSources.get(service)?.isFoundLate === true;
}
