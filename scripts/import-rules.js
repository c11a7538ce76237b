// ESLint rules on what lib/ imports. Both count imports of types, and the `require` calls of lazy loading.
const { existsSync, readFileSync } = require('node:fs');
const path = require('node:path');
const ts = require('typescript');

const lib = path.join(__dirname, '..', 'lib');

/** Each import in a source, with the file of lib/ that it leads to, if it does. */
function importsOf(file, source) {
  return ts.preProcessFile(source, true, true).importedFiles.map(({ fileName: name, pos }) => {
    const stem = path.resolve(path.dirname(file), name.replace(/\.js$/, ''));
    const target = name.startsWith('.')
      ? [`${stem}.ts`, path.join(stem, 'index.ts')].find(existsSync)
      : undefined;
    return { name, pos, target };
  });
}

const nameOf = (file) => path.relative(lib, file).replace(/\.ts$/, '').replaceAll(path.sep, '/');
const isWithin = (name, place) => name === place || name.startsWith(`${place}/`);

/** A rule from a function that gives a file's check, which says what is wrong with one import. */
const importRule = (checkFor) => ({
  meta: { schema: false },
  create: ({ filename, sourceCode, options, report }) => ({
    Program() {
      const check = checkFor(filename, options[0]);
      for (const found of importsOf(filename, sourceCode.text)) {
        const message = check(found);
        if (message) report({ loc: sourceCode.getLocFromIndex(found.pos), message });
      }
    },
  }),
});

const layers = importRule((file, { mayImport, onlyIn }) => ({ name, target }) => {
  const own = nameOf(file);
  const [, owners] = Object.entries(onlyIn).find(([owned]) => isWithin(name, owned)) ?? [];
  if (owners && !owners.some((owner) => isWithin(own, owner)))
    return `Only ${owners.join(' and ')} may import ${name}.`;
  // The files at the top of lib/ join all the layers.
  if (target === undefined || !own.includes('/')) return undefined;
  const layer = Object.keys(mayImport).findLast((folder) => isWithin(own, folder));
  if (layer === undefined) return 'Add this folder to the layers in eslint.config.js.';
  const allowed = [layer, ...mayImport[layer]];
  if (allowed.some((place) => isWithin(nameOf(target), place))) return undefined;
  return `lib/${layer} may import only from: ${allowed.join(', ')}.`;
});

const known = new Map();

function targetsOf(file) {
  const source = readFileSync(file, 'utf8');
  if (known.get(file)?.source !== source) {
    known.set(file, { source, targets: importsOf(file, source).flatMap(({ target }) => target ?? []) });
  }
  return known.get(file).targets;
}

const noCircles = importRule((file) => {
  const seen = new Set();
  const wayBack = (from) => {
    if (from === file) return [file];
    if (seen.has(from)) return undefined;
    seen.add(from);
    for (const next of targetsOf(from)) {
      const way = wayBack(next);
      if (way) return [from, ...way];
    }
    return undefined;
  };
  return ({ target }) => {
    const way = target && wayBack(target);
    return way && `This import closes a circle: ${[file, ...way].map(nameOf).join(' -> ')}.`;
  };
});

module.exports = { rules: { layers, 'no-circles': noCircles } };
