import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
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

/** What a sandbox may read: the package of each setup module, and the places where Node looks for its imports. */
export function readableBySetup(files: readonly string[]): string[] {
  const places = files.flatMap((file) => {
    const real = realpathSync(file);
    const lookups = (createRequire(real).resolve.paths('any-package') ?? []).filter(
      (folder) => path.basename(folder) === 'node_modules',
    );
    const manifest = lookups.map((folder) => path.join(folder, '../package.json')).find(existsSync);
    // From Node 22, looking in a folder that is not granted fails even if the folder does not exist.
    return [
      path.dirname(manifest ?? real),
      ...lookups,
      ...lookups.filter(existsSync).map((at) => realpathSync(at)),
    ];
  });
  // Node 20 aborts when it is granted a path twice.
  const distinct = [...new Set(places)];
  return distinct.filter((place) => !distinct.some((other) => place.startsWith(other + path.sep)));
}

export function isTypeScript(file: string): boolean {
  return TYPESCRIPT_FILE.test(file);
}

/** Throws if `typescript` is installed neither beside the file nor beside this package. */
export function findCompiler(file: string): string {
  // A bundle that is an ES module has no `__dirname`.
  const paths = typeof __dirname === 'string' ? [file, __dirname] : [file];
  return createRequire(file).resolve('typescript', { paths });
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
    if (!found || !isTypeScript(found.resolvedFileName)) continue;
    const real = realpathSync(found.resolvedFileName);
    // TypeScript lets ./helper.js stand for helper.ts, which Node does not.
    const [written, resolved] = [fileName, real].map((name) => `require(${JSON.stringify(name)})`) as [
      string,
      string,
    ];
    transpiled[file] = transpiled[file].split(written).join(resolved);
    transpile(ts, real, transpiled);
  }
}
