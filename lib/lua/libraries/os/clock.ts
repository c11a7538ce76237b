// The time that a process has used would tell a script about the evaluations before it.
import { type LuaState, registryOf } from '../../index';

const CREATED = 'clock.created';

export function startClock(L: LuaState): void {
  registryOf(L).set(CREATED, process.uptime());
}

/** What `os.clock` reports, to the microsecond as in C. */
export function secondsSinceCreation(L: LuaState): number {
  return Math.round((process.uptime() - (registryOf(L).getField(CREATED) as number)) * 1e6) / 1e6;
}
