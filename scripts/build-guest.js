// The second step of the build: adapts fengari, then packs it with the compiled guest into one text. The server
// imports that text like any module, so it travels with the server into every install and every bundle.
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
function notices(files) {
  const bundled = files.flatMap((file) => /.*node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(file)?.[1] ?? []);
  return [...new Set(['fengari', ...bundled])]
    .map((name) => `${name} ${require(`${name}/package.json`).version}\n\n${read(`${name}/LICENSE`)}`)
    .join('\n\n');
}

async function writeGuest() {
  const { outputFiles, metafile } = await esbuild.build({
    absWorkingDir: dist,
    entryPoints: ['guest/main.js'],
    bundle: true,
    platform: 'node',
    target: 'node20.19',
    plugins: [keepConstants],
    metafile: true,
    write: false,
  });
  const text = `Yith's sandbox program embeds these packages, fengari in an adapted form.\n\n${notices(Object.keys(metafile.inputs))}`;
  fs.writeFileSync(path.join(dist, 'THIRD-PARTY-NOTICES.txt'), text);
  // Bundlers keep a comment that starts with an exclamation mark.
  const source = `/*!\n${text}*/\nmodule.exports = ${JSON.stringify(outputFiles[0].text)};\n`;
  fs.writeFileSync(path.join(dist, 'guest-program.js'), source);
}

writeAdaptedFengari();
writeGuest();
