// Runs when the package is built, which writes the results to `../adapted/`. A sandbox never loads this folder.
import { crc32 } from 'node:zlib';
import * as internals from '../internals';
import { type Adaptation, applyEdit } from './adaptation';
import { CHECKSUMS } from './checksums';
import { adaptations } from './index';

/** The text of every module of the adapted fengari, by name. `readStock` gives the bytes of an original. */
export function adaptFengari(
  readStock: (name: string) => Buffer,
  passes: readonly Adaptation[] = adaptations,
): Map<string, string> {
  const adapted = Object.keys(CHECKSUMS).map((name) => [name, adapt(name, readStock(name), passes)] as const);
  const replaced = passes.flatMap(({ reason, standIns = {} }) =>
    Object.entries(standIns).map(
      ([name, ours]) =>
        [name, `// Replaced, because ${reason}.\nmodule.exports = require("../runtime").${ours};\n`] as const,
    ),
  );
  return new Map([...adapted, ...replaced]);
}

function adapt(name: string, original: Buffer, passes: readonly Adaptation[]): string {
  if (crc32(original) !== CHECKSUMS[name]) {
    throw new Error(`fengari's ${name}.js is not the one of version 0.1.5. Install exactly fengari@0.1.5.`);
  }
  let source = original.toString();
  const applied = passes.filter(({ edits }) => edits.some(({ module }) => module === name));
  for (const { edits, reason } of applied) {
    for (const edit of edits) if (edit.module === name) source = applyEdit(source, edit, reason);
  }
  const uses = applied.flatMap(({ uses = [] }) => uses).filter((use) => source.includes(use));
  return [
    ...applied.map(({ reason }) => `// Adapted, because ${reason}.`),
    '"use strict";',
    ...(name in internals ? [`module.exports = require("../internals").${name};`] : []),
    // Constants let V8 inline the functions that they hold.
    ...(uses.length > 0 ? [`const { ${[...new Set(uses)].join(', ')} } = require("../runtime");`] : []),
    source.replace(/^"use strict";\n/m, ''),
  ].join('\n');
}
