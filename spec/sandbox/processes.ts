import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';

/** Linux is asked directly, since a slim container has no `ps`. Other systems have no /proc, but ship `ps`. */
function processes() {
  const rows = process.platform === 'linux' ? readdirSync('/proc').flatMap(fromProc) : fromPs();
  // A zombie does not count: in a container, nothing may ever reap an orphan.
  return rows.filter(({ state }) => state && !state.startsWith('Z'));
}

function fromProc(name: string) {
  if (!/^\d+$/.test(name)) return [];
  try {
    const [state, parent] = readFileSync(`/proc/${name}/stat`, 'utf8').split(') ').at(-1)!.split(' ');
    const lastArgument = readFileSync(`/proc/${name}/cmdline`, 'utf8').split('\0').at(-2) ?? '';
    return [{ pid: Number(name), parent: Number(parent), state, lastArgument }];
  } catch {
    // It ended after the listing.
    return [];
  }
}

function fromPs() {
  const { stdout } = spawnSync('ps', ['-A', '-ww', '-o', 'pid=,ppid=,stat=,args='], { encoding: 'utf8' });
  return stdout.split('\n').map((row) => {
    const [pid, parent, state, ...args] = row.trim().split(/\s+/);
    return { pid: Number(pid), parent: Number(parent), state, lastArgument: args.at(-1) ?? '' };
  });
}

/** The ids of the live sandboxes of a server process. */
export function sandboxesOf(server = process.pid) {
  return processes()
    .filter(({ parent, lastArgument }) => parent === server && lastArgument === 'yith-sandbox')
    .map(({ pid }) => pid);
}

export const isAlive = (pid: number) => processes().some((row) => row.pid === pid);
