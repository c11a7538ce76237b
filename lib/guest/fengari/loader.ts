// Runs fengari's modules with the adaptations applied. They stay out of Node's module cache, so any other
// user of fengari in the process gets it unchanged.
import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { compileFunction } from 'node:vm';
import { crc32 } from 'node:zlib';
import { adaptations } from './adaptations';
import { applyEdit } from './adaptations/adaptation';
import { CHECKSUMS } from './adaptations/checksums';
import { ldebug, ldo, lobject, lstate, ltm, lvm } from './internals';

const folder = dirname(require.resolve('fengari'));
/** Our own code holds these objects before the modules have filled them. */
const awaited: Record<string, object> = { ldebug, ldo, lobject, lstate, ltm, lvm };
const loaded = new Map(adaptations.flatMap(({ standIns }) => Object.entries(standIns ?? {})));

/** A module's adapted text, and the values of the names that the adaptations brought into it. */
export function adapt(name: string, original: Buffer): { source: string; uses: Record<string, unknown> } {
  if (crc32(original) !== CHECKSUMS[name]) {
    throw new Error(`fengari's ${name}.js is not the one of version 0.1.5. Install exactly fengari@0.1.5.`);
  }
  let source = original.toString();
  const uses = {};
  for (const adaptation of adaptations) {
    for (const edit of adaptation.edits.filter(({ module }) => module === name)) {
      source = applyEdit(source, edit, adaptation.reason);
      Object.assign(uses, adaptation.uses);
    }
  }
  return { source, uses };
}

function requireFromFengari(request: string): unknown {
  return request.startsWith('./') ? loadModule(request.slice(2, -'.js'.length)) : require(request);
}

/** The exports of one of fengari's modules, such as `lauxlib`. */
export function loadModule(name: string): unknown {
  const known = loaded.get(name);
  if (known !== undefined) return known;
  const exports = awaited[name] ?? {};
  loaded.set(name, exports);
  const filename = join(folder, `${name}.js`);
  const { source, uses } = adapt(name, readFileSync(filename));
  // Constants, unlike parameters, let V8 inline the functions that they hold.
  const body = `"use strict"; const { ${Object.keys(uses).join(', ')} } = uses; ${source}`;
  compileFunction(body, ['module', 'require', 'uses'], { filename })({ exports }, requireFromFengari, uses);
  return exports;
}
