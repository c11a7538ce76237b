import { builtinModules, createRequire } from 'node:module';
import { basename } from 'node:path';
import type { GuestSettings } from '../../sandbox/protocol';
import type { RawState, Setup } from '../../sandbox/setup';
import type { Host } from '../host';
import { describeError, protectedCall } from '../protected-call';
import { createToolkit } from './toolkit';

interface CompilableModule {
  _compile(code: string, file: string): void;
}

/** Prepares a fresh state, and gives a message if it fails. */
export type Preparation = (host: Host) => string | undefined;

/** Loads the author's setup modules. One that cannot be loaded fails each run with the reason. */
export function loadSetupModules({ setup, transpiled }: GuestSettings): Preparation[] {
  if (setup.length > 0) removeEvalGlobals();
  return setup.map((file) => {
    const name = `setup module ${basename(file)}`;
    try {
      const run = defaultExport(file, transpiled);
      return (host) => {
        const ending = protectedCall(host, () => callSetup(run, host));
        return 'error' in ending ? `${name}: ${describeError(host, ending.error)}` : undefined;
      };
    } catch (error) {
      return () => `${name} could not be loaded: ${reasonOf(error)}`;
    }
  });
}

/** A sandbox starts with `--eval`, whose extra globals would make an ES module take itself for CommonJS. */
function removeEvalGlobals(): void {
  const modules = builtinModules.filter((name) => !['console', 'crypto', 'process'].includes(name));
  for (const name of ['require', 'exports', '__dirname', '__filename', ...modules]) {
    Reflect.deleteProperty(globalThis, name);
  }
}

function reasonOf(error: unknown): string {
  const { code, resource, message = String(error) } = Object(error) as Partial<Record<string, string>>;
  if (code !== 'ERR_ACCESS_DENIED') return message.replace(/\n.*/s, '');
  const allowed = 'It can only read its own package and node_modules';
  return `a sandbox may not use ${resource || 'what it asked for'}. ${allowed}.`;
}

function defaultExport(file: string, transpiled: GuestSettings['transpiled']): Setup {
  const load = createRequire(file);
  for (const extension of ['.ts', '.cts', '.mts']) {
    load.extensions[extension] = (module, imported) => {
      const code = transpiled[imported];
      if (code === undefined) throw new Error(`${imported} is not imported by a literal, relative path`);
      (module as unknown as CompilableModule)._compile(code, imported);
    };
  }
  const exported = load(file) as { default?: unknown } | undefined;
  const run = exported?.default ?? exported;
  if (typeof run !== 'function') throw new Error('its default export is not a function');
  return run as Setup;
}

function callSetup(run: Setup, host: Host): number {
  const result: unknown = run(host.state as unknown as RawState, createToolkit(host));
  if (result instanceof Promise)
    throw new Error('it is async, but a sandbox never waits. Make it synchronous.');
  return 0;
}
