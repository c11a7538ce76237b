import { spawn, type ChildProcess } from 'node:child_process';
import { existsSync, realpathSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import type { SandboxOptions } from './run';

/** Compiled JavaScript whether this file runs from lib/ or from dist/. */
const ENTRY = path.join(__dirname, '../../dist/guest/main.js');

/** What the guest imports. */
const GUEST_PACKAGES = ['fengari', 'luaparse'];

/** Node's arguments for a sandbox: its walls, the shape of its heap, and its entry. */
export function sandboxArguments({ limits, setup }: SandboxOptions): string[] {
  const entry = realpathSync(ENTRY);
  const stable = process.allowedNodeEnvironmentFlags.has('--permission');
  const readable = outermost([...guestPaths(entry), ...setup.flatMap(setupPaths)]);
  return [
    stable ? '--permission' : '--experimental-permission',
    ...readable.map((place) => `--allow-fs-read=${place}`),
    '--disallow-code-generation-from-strings',
    '--no-warnings',
    // The guest measures its own memory, after a collection whose effect must show at once.
    '--expose-gc',
    '--no-concurrent-array-buffer-sweeping',
    `--max-semi-space-size=${Math.min(Math.ceil(limits.memoryMb / 16), 32)}`,
    // Only a backstop: V8 meets this limit by aborting, so the guest's own check must come first.
    `--max-old-space-size=${limits.memoryMb * 2 + 32}`,
    entry,
  ];
}

export function launch(nodeArguments: readonly string[]): ChildProcess {
  return spawn(process.execPath, nodeArguments, {
    env: {},
    cwd: path.dirname(ENTRY),
    stdio: ['ignore', 'ignore', 'pipe', 'pipe'],
    // In its own process group, a sandbox outlasts the Ctrl-C that tells the server to drain.
    // On Windows, detaching would open a console instead.
    detached: process.platform !== 'win32',
    windowsHide: true,
  });
}

/** Our compiled code, and each place where Node looks for a package of the guest or finds it. */
function guestPaths(entry: string): string[] {
  const dist = path.join(entry, '../..');
  const packages = GUEST_PACKAGES.flatMap((name) => lookupFolders(entry).map((at) => path.join(at, name)));
  return [dist, path.join(dist, '../package.json'), ...withRealPaths(packages)];
}

/** A setup module may import from its own package and from that package's dependencies. */
function setupPaths(file: string): string[] {
  const real = realpathSync(file);
  const folders = lookupFolders(real);
  const manifest = folders.map((at) => path.join(at, '../package.json')).find(existsSync);
  return [path.dirname(manifest ?? real), ...withRealPaths(folders)];
}

function lookupFolders(file: string): string[] {
  const folders = createRequire(file).resolve.paths('any-package') ?? [];
  return folders.filter((folder) => path.basename(folder) === 'node_modules');
}

function withRealPaths(places: string[]): string[] {
  return places.filter(existsSync).flatMap((place) => [place, realpathSync(place)]);
}

/** Node 20 aborts when it is granted a path twice. */
function outermost(places: string[]): string[] {
  const distinct = [...new Set(places)];
  return distinct.filter((place) => !distinct.some((other) => place.startsWith(other + path.sep)));
}
