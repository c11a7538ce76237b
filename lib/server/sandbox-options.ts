import { statSync } from 'node:fs';
import path from 'node:path';
import type { SandboxOptions } from '../sandbox/run';
import { findCompiler, isTypeScript } from '../sandbox/setup-sources';
import { canonicalTimeZone } from '../sandbox/time-zone';

/** Says what is wrong with the options that can be judged without starting a sandbox. */
export function checkSandboxOptions({
  prelude = [],
  setup = [],
  timeZone,
}: Partial<Pick<SandboxOptions, 'setup' | 'timeZone'>> & {
  readonly prelude?: string | readonly string[];
}): { place: string; message: string }[] {
  const findings = [
    { place: 'prelude', message: checkPrelude(prelude) },
    ...(Array.isArray(setup)
      ? setup.map((file, index) => ({ place: `setup[${index}]`, message: checkSetupFile(file) }))
      : [{ place: 'setup', message: 'is not a list. Give a list of absolute paths.' }]),
    { place: 'timeZone', message: timeZone === undefined ? undefined : checkTimeZone(timeZone) },
  ];
  return findings.flatMap(({ place, message }) => (message === undefined ? [] : [{ place, message }]));
}

function checkPrelude(prelude: unknown): string | undefined {
  const sources: unknown[] = [prelude].flat();
  const fix = "Give Lua source, such as readFileSync(file, 'utf8').";
  if (sources.some((source) => typeof source !== 'string')) return `is not text. ${fix}`;
  const file = (sources as string[]).find((source) => /^[\w./\\:~][^\n=()]*\.lua$/.test(source));
  return file === undefined ? undefined : `is the path "${file}". ${fix}`;
}

function checkSetupFile(file: unknown): string | undefined {
  const fix = "Give the module's absolute path, such as require.resolve('../sandbox/setup').";
  if (typeof file !== 'string') return `is not a path. A setup module is loaded in another process. ${fix}`;
  if (!path.isAbsolute(file)) return `is the relative path "${file}". ${fix}`;
  if (!succeeds(() => statSync(file).isFile())) return `is "${file}", which is not a file. ${fix}`;
  if (isTypeScript(file) && !succeeds(() => findCompiler(file))) {
    return 'is TypeScript, but the typescript package is not installed. Install it, or give the compiled file.';
  }
  return undefined;
}

function checkTimeZone(timeZone: string): string | undefined {
  if (canonicalTimeZone(timeZone) !== undefined) return undefined;
  return `is "${timeZone}", which is not a time zone. Give an IANA name, such as "Europe/Paris".`;
}

function succeeds(attempt: () => unknown): boolean {
  try {
    return Boolean(attempt());
  } catch {
    return false;
  }
}
