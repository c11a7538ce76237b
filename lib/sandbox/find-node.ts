import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';

/** A Node program that can run sandboxes. */
export interface NodeProgram {
  readonly path: string;
  /** The flag that turns on its permission model. */
  readonly permissionFlag: string;
}

/** What a program says about itself. */
interface Identity {
  readonly path: string;
  readonly versions: NodeJS.ProcessVersions;
  readonly hasStableFlag: boolean;
}

const OLDEST_NODE = '20.19';
const ANSWER_MS = 10_000;
const FIX = `Install Node ${OLDEST_NODE} or later, and give its path as the nodePath option of LuaServer.`;

/** These report a Node version too, but would ignore the flags that make a sandbox's walls. */
const IMITATIONS = { bun: 'Bun', deno: 'Deno', electron: 'Electron' };

const ASK_IDENTITY =
  'JSON.stringify({ path: process.execPath, versions: process.versions, ' +
  'hasStableFlag: process.allowedNodeEnvironmentFlags.has("--permission") })';

let lastFound: string | undefined;

/** The Node that runs sandboxes, for the server's other processes. */
export function lastFoundNode(): string {
  return lastFound ?? (isSingleExecutable() ? 'node' : process.execPath);
}

/** The Node that `nodePath` names, or else the running program if it is Node, or else the first on the PATH. */
export async function findNode(nodePath: string | undefined): Promise<NodeProgram> {
  const node = await search(nodePath);
  lastFound = node.path;
  return node;
}

async function search(nodePath: string | undefined): Promise<NodeProgram> {
  if (nodePath !== undefined) {
    const found = await examine(nodePath);
    if (typeof found === 'string') throw new Error(`nodePath is ${nodePath}, which ${found}. ${FIX}`);
    return found;
  }
  const own = await examineRunningProgram();
  if (typeof own !== 'string') return own;

  const name = process.platform === 'win32' ? 'node.exe' : 'node';
  const folders = (process.env.PATH ?? '').split(path.delimiter).filter((folder) => path.isAbsolute(folder));
  const reasons = [`The running program, ${process.execPath}, ${own}.`];
  for (const file of new Set(folders.map((folder) => path.join(folder, name)).filter(existsSync))) {
    const found = await examine(file);
    if (typeof found !== 'string') return found;
    reasons.push(`${file} ${found}.`);
  }
  throw new Error(`Sandboxes need Node, and none was found on the PATH. ${reasons.join(' ')} ${FIX}`);
}

async function examineRunningProgram(): Promise<NodeProgram | string> {
  const { execPath, versions, allowedNodeEnvironmentFlags: flags } = process;
  const own = judge({ path: execPath, versions, hasStableFlag: flags.has('--permission') });
  if (typeof own === 'string' || /^node(js)?[\d.-]*(\.exe)?$/i.test(path.basename(execPath))) return own;
  // Asking such a program what it is would start the server again.
  return isSingleExecutable() ? 'is an application with Node built in' : examine(execPath);
}

/** Whether the server and its runtime are packed into one file, by Node, pkg or Bun. */
export function isSingleExecutable(): boolean {
  if ('bun' in process.versions) return /^(\/\$bunfs|\w:[\\/]~BUN)/.test(process.argv[1] ?? '');
  return 'pkg' in process || process.getBuiltinModule('node:sea')?.isSea() === true;
}

/**
 * Runs a program to learn what it is. It gets the server's environment, which the shim of a version manager
 * needs, and answers with the real program behind the shim.
 */
async function examine(file: string): Promise<NodeProgram | string> {
  try {
    const { stdout } = await promisify(execFile)(file, ['-p', ASK_IDENTITY], {
      env: { ...process.env, NODE_OPTIONS: undefined },
      timeout: ANSWER_MS,
      killSignal: 'SIGKILL',
      windowsHide: true,
    });
    return judge(JSON.parse(stdout.trim().split('\n').at(-1) ?? '') as Identity);
  } catch (error) {
    const { code } = error as { code?: unknown };
    return typeof code === 'string' ? `could not be run (${code})` : 'did not answer as Node does';
  }
}

/** A text is the reason why the program will not do. */
function judge({ path, versions, hasStableFlag }: Identity): NodeProgram | string {
  const [, imitation] = Object.entries(IMITATIONS).find(([key]) => key in versions) ?? [];
  if (imitation) return `is ${imitation}, not Node`;
  const [major = 0, minor = 0] = versions.node.split('.').map(Number);
  if (major < 20 || (major === 20 && minor < 19)) return `is Node ${versions.node}, which is too old`;
  return { path, permissionFlag: hasStableFlag ? '--permission' : '--experimental-permission' };
}
