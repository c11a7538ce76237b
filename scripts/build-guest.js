// The second step of the build: adapts fengari, then packs it with the compiled guest into one text. The server
// imports that text like any module, so it travels with the server into every install and every bundle.
// The program of the checkers, in lib/checks/, is packed in the same way.
const esbuild = require('esbuild');
const fs = require('node:fs');
const path = require('node:path');
const { adaptFengari } = require('../dist/lua/adaptations/adapt');

const dist = path.join(__dirname, '..', 'dist');
const read = (request) => fs.readFileSync(require.resolve(request));

function writeAdaptedFengari() {
  const folder = path.join(dist, 'lua/adapted');
  fs.mkdirSync(folder);
  for (const [name, source] of adaptFengari((name) => read(`fengari/src/${name}.js`))) {
    fs.writeFileSync(path.join(folder, `${name}.js`), source);
  }
}

/** esbuild turns a module's top-level `const` into `var`, and V8 then inlines less. It leaves inner ones alone. */
const keepConstants = {
  name: 'keep-constants',
  setup(build) {
    build.onLoad({ filter: /\.js$/ }, ({ path: file }) =>
      file.startsWith(dist) ? { contents: `"use strict"; (() => {${read(file)}\n})();` } : undefined,
    );
  },
};

/** The licence of each package that has a file in the bundle. */
function notices(files, others) {
  const bundled = files.flatMap((file) => /.*node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(file)?.[1] ?? []);
  return [...new Set([...others, ...bundled])]
    .map((name) => {
      const folder = files.find((file) => file.includes(`node_modules/${name}/`))?.split(`/${name}/`)[0];
      const root = folder
        ? path.resolve(dist, folder, name)
        : path.dirname(require.resolve(`${name}/package.json`));
      const licence = fs.readdirSync(root).find((file) => /^licen[cs]e/i.test(file));
      return `${name} ${require(`${root}/package.json`).version}\n\n${read(`${root}/${licence}`)}`;
    })
    .join('\n\n');
}

/** Writes a module whose export is the text of a program, and gives that program's notices. */
async function pack(name, { heading, adapted = [], ...options }) {
  const { outputFiles, metafile } = await esbuild.build({
    absWorkingDir: dist,
    bundle: true,
    platform: 'node',
    target: 'node20.19',
    metafile: true,
    write: false,
    ...options,
  });
  const text = `${heading}\n\n${notices(Object.keys(metafile.inputs), adapted)}`;
  // Bundlers keep a comment that starts with an exclamation mark.
  const source = `/*!\n${text}*/\nmodule.exports = ${JSON.stringify(outputFiles[0].text)};\n`;
  fs.writeFileSync(path.join(dist, name), source);
  return text;
}

async function writePrograms() {
  const guest = await pack('guest-program.js', {
    heading: "Yith's sandbox program embeds these packages, fengari in an adapted form.",
    adapted: ['fengari'],
    entryPoints: ['guest/main.js'],
    plugins: [keepConstants],
  });
  const checker = await pack('checker-program.js', {
    heading: "Yith's checker program embeds these packages.",
    entryPoints: ['checks/program/main.js'],
    // A checker starts no other checker.
    external: ['./checker'],
    minify: true,
  });
  fs.writeFileSync(path.join(dist, 'THIRD-PARTY-NOTICES.txt'), `${guest}\n\n${checker}`);
}

writeAdaptedFengari();
writePrograms();
