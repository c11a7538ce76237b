// V8 collects the garbage, when it sees fit, and knows nothing of weak tables or finalizers.
import {
  badArgument,
  float,
  integerArgument,
  type LuaState,
  push,
  raise,
  registryOf,
  releaseUnused,
  stringArgument,
  type Table,
} from '../index';

/** Keys of the state's registry. */
const OBSERVED = 'collector.observed';
const STOPPED = 'collector.stopped';

/** Remembers whether the script could tell that a collection had happened. */
export function noteMetatable(L: LuaState, metatable: Table): void {
  if (metatable.getField('__mode') !== undefined || metatable.getField('__gc') !== undefined) {
    registryOf(L).set(OBSERVED, true);
  }
}

function collect(L: LuaState): void {
  if (registryOf(L).getField(OBSERVED)) {
    raise(L, 'collectgarbage cannot clear weak tables or run __gc here; remove the entries yourself');
  }
  releaseUnused(L);
}

export function collectgarbage(L: LuaState): number {
  const option = stringArgument(L, 1, 'collect');
  const amount = integerArgument(L, 2, 0);
  const registry = registryOf(L);
  switch (option) {
    case 'collect':
    case 'step':
      collect(L);
      return push(L, option === 'step' ? true : 0);
    case 'count':
      return push(L, float(process.memoryUsage().heapUsed / 1024));
    case 'stop':
    case 'restart':
      registry.set(STOPPED, option === 'stop');
      return push(L, 0);
    case 'isrunning':
      return push(L, !registry.getField(STOPPED));
    case 'setpause':
    case 'setstepmul': {
      const previous = registry.getField(`collector.${option}`) ?? 200;
      registry.set(`collector.${option}`, amount);
      return push(L, previous);
    }
    default:
      return badArgument(L, 1, `invalid option '${option}'`);
  }
}
