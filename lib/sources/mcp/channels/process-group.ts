import type { ChildProcess } from 'node:child_process';

const living = new Set<ChildProcess>();

function killAll(): void {
  for (const child of living) signalGroup(child, 'SIGKILL');
}

/** Sees to it that what a child started ends with the child, and the child with this process. */
export function watchGroup(child: ChildProcess): void {
  if (child.pid === undefined) return;
  if (living.size === 0) process.on('exit', killAll);
  living.add(child);
  child.once('exit', () => {
    signalGroup(child, 'SIGKILL');
    living.delete(child);
    if (living.size === 0) process.off('exit', killAll);
  });
}

/** Signals a detached child and all that it started. */
export function signalGroup(child: ChildProcess, signal: NodeJS.Signals): void {
  if (child.pid === undefined || !living.has(child)) return;
  try {
    process.kill(-child.pid, signal);
  } catch {
    // The group is empty, or the platform has no groups.
    child.kill(signal);
  }
}
