import { spawnSync } from 'node:child_process';

function list(...selection: string[]) {
  const { stdout } = spawnSync('ps', [...selection, '-ww', '-o', 'pid=,ppid=,stat=,args='], {
    encoding: 'utf8',
  });
  const rows = stdout.split('\n').map((row) => row.trim().split(/\s+/));
  return rows.filter(([, , state]) => state && !state.startsWith('Z'));
}

/** The ids of the live sandboxes of a server process. */
export function sandboxesOf(server = process.pid) {
  return list('-A')
    .filter((row) => Number(row[1]) === server && row.at(-1)!.endsWith('guest/main.js'))
    .map(([pid]) => Number(pid));
}

/** A zombie does not count: in a container, nothing may ever reap an orphan. */
export const isAlive = (pid: number) => list('-p', String(pid)).length > 0;
