// What the options that reach a sandbox take.
import { statSync } from 'node:fs';
import path from 'node:path';
import { type OptionKind, optionKind, STRING } from '../catalog/option-checker';
import { findCompiler, isTypeScript } from '../sandbox/setup-sources';
import { canonicalTimeZone } from '../sandbox/time-zone';

const LUA_FILE = /^[\w./\\:~][^\n=()]*\.lua$/;
const ABSOLUTE_PATH = "the module's absolute path, such as require.resolve('./setup')";

export const PRELUDE: OptionKind<string> = {
  ...optionKind(
    "Lua source, such as readFileSync(file, 'utf8')",
    (value) => STRING.accepts(value) && !LUA_FILE.test(value),
  ),
  describe: (value) => (STRING.accepts(value) ? `the path "${value}"` : 'not text'),
};

export const TIME_ZONE: OptionKind<string> = {
  ...optionKind(
    'an IANA name, such as "Europe/Paris"',
    (value) => STRING.accepts(value) && canonicalTimeZone(value) !== undefined,
  ),
  describe: (value) => `"${String(value)}", which is not a time zone`,
};

/** An entry of `setup` must be each of these, in turn. */
export const SETUP_MODULE: readonly OptionKind<string>[] = [
  {
    ...STRING,
    expected: ABSOLUTE_PATH,
    describe: () => 'not a path. A setup module is loaded in another process',
  },
  { ...fileKind(ABSOLUTE_PATH, path.isAbsolute), describe: (file) => `the relative path "${String(file)}"` },
  {
    ...fileKind(ABSOLUTE_PATH, (file) => statSync(file).isFile()),
    describe: (file) => `"${String(file)}", which is not a file`,
  },
  {
    ...fileKind(
      'the compiled file, or install typescript',
      (file) => !isTypeScript(file) || findCompiler(file),
    ),
    describe: () => 'TypeScript, but the typescript package is not installed',
  },
];

/** A file for which `test` throws is not accepted. */
function fileKind(expected: string, test: (file: string) => unknown): OptionKind<string> {
  return optionKind(expected, (file) => {
    try {
      return Boolean(test(file as string));
    } catch {
      return false;
    }
  });
}
