import { readFileSync, realpathSync } from 'node:fs';
import { createRequire } from 'node:module';
import type * as TypeScript from 'typescript';
import type { GuestSettings } from './protocol';

const TYPESCRIPT_FILE = /(?<!\.d)\.[cm]?ts$/;

/**
 * Finds the setup modules. A sandbox never loads a compiler, so those in TypeScript, and the TypeScript
 * files that they import by a relative path, are transpiled here with the author's own `typescript`.
 */
export function locateSetup(files: readonly string[]): Pick<GuestSettings, 'setup' | 'transpiled'> {
  const setup = files.map((file) => realpathSync(file));
  const transpiled: Record<string, string> = {};
  for (const file of setup.filter(isTypeScript)) {
    transpile(createRequire(file)(findCompiler(file)) as typeof TypeScript, file, transpiled);
  }
  return { setup, transpiled };
}

export function isTypeScript(file: string): boolean {
  return TYPESCRIPT_FILE.test(file);
}

/** Throws if `typescript` is installed neither beside the file nor beside this package. */
export function findCompiler(file: string): string {
  return require.resolve('typescript', { paths: [file, __dirname] });
}

function transpile(ts: typeof TypeScript, file: string, transpiled: Record<string, string>): void {
  if (file in transpiled) return;
  const compilerOptions = {
    module: ts.ModuleKind.CommonJS,
    target: ts.ScriptTarget.ES2022,
    esModuleInterop: true,
    experimentalDecorators: true,
  };
  const { outputText, diagnostics } = ts.transpileModule(readFileSync(file, 'utf8'), {
    compilerOptions,
    reportDiagnostics: true,
  });
  const [mistake] = diagnostics ?? [];
  if (mistake) throw new Error(`${file}: ${ts.flattenDiagnosticMessageText(mistake.messageText, ' ')}`);
  transpiled[file] = outputText;

  // Imports of types alone are gone from the output, so they are not followed.
  for (const { fileName } of ts.preProcessFile(outputText, true, true).importedFiles) {
    if (!fileName.startsWith('.')) continue;
    const found = ts.resolveModuleName(fileName, file, compilerOptions, ts.sys).resolvedModule;
    if (found && isTypeScript(found.resolvedFileName)) {
      transpile(ts, realpathSync(found.resolvedFileName), transpiled);
    }
  }
}
