// Checks that sandboxes start and keep their walls on each given Node binary, however the package is installed.
// Usage: node spec/external/node-versions.js [NODE...]
require('../support/build');
const assert = require('node:assert/strict');
const { execFileSync, spawnSync } = require('node:child_process');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');

const root = path.join(__dirname, '../..');
const PACKAGES = ['fengari', 'luaparse'];

function copyYith(to) {
  for (const name of ['dist', 'package.json'])
    fs.cpSync(path.join(root, name), path.join(to, name), { recursive: true });
}

function copyPackage(name, modules) {
  fs.cpSync(path.join(root, 'node_modules', name), path.join(modules, name), { recursive: true });
}

function link(target, place) {
  fs.mkdirSync(path.dirname(place), { recursive: true });
  fs.symlinkSync(target, place, 'junction');
}

/** Each fills a project's node_modules as some package manager does. */
const LAYOUTS = {
  hoisted(modules) {
    copyYith(path.join(modules, 'yith'));
    for (const name of PACKAGES) copyPackage(name, modules);
  },
  nested(modules) {
    copyYith(path.join(modules, 'yith'));
    for (const name of PACKAGES) copyPackage(name, path.join(modules, 'yith/node_modules'));
  },
  linked(modules) {
    link(root, path.join(modules, 'yith'));
  },
  store(modules) {
    const stored = (name) => path.join(modules, '.pnpm', `${name}@1`, 'node_modules');
    copyYith(path.join(stored('yith'), 'yith'));
    link(path.join(stored('yith'), 'yith'), path.join(modules, 'yith'));
    for (const name of PACKAGES) {
      copyPackage(name, stored(name));
      link(path.join(stored(name), name), path.join(stored('yith'), name));
    }
  },
};

/** Runs under the Node being checked. */
async function probe(project, outside) {
  const { SandboxPool } = require(path.join(project, 'node_modules/yith/dist/sandbox/sandbox-pool'));
  const { limits } = require('../../dist/sandbox/limits').resolveLimits({ memoryMb: 32 });
  const poolWith = (setup) => new SandboxPool({ limits, prelude: [], setup, timeZone: 'UTC' });
  const run = (pool, code) => pool.run({ code, functions: [] }, { started() {}, print() {} }).outcome;

  const plain = poolWith([]);
  assert.deepEqual(await run(plain, 'string.format("%d", 6 * 7)'), { kind: 'returned', values: ['42'] });
  assert.equal((await run(plain, 'string.split("a b")')).kind, 'unknown-function');
  assert.equal(
    (await run(plain, 'for i = 1, 200 do local s = (i .. "x"):rep(3e5):upper() end')).kind,
    'returned',
  );
  assert.equal((await run(plain, 'local t = {} for i = 1, 1e9 do t[i] = {i} end')).kind, 'memory');

  const denied = 'ERR_ACCESS_DENIED';
  const walls = {
    read: denied,
    write: denied,
    spawn: denied,
    worker: denied,
    generate: 'EvalError',
    environment: [],
  };
  const outcome = await run(poolWith([path.join(project, 'walls.js')]), `walls([[${outside}]])`);
  assert.deepEqual(outcome, { kind: 'returned', values: [walls] });
}

function checkAll(binaries) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'yith-nodes-'));
  const outside = path.join(folder, 'outside');
  fs.mkdirSync(outside);
  try {
    for (const [layout, install] of Object.entries(LAYOUTS)) {
      const project = path.join(folder, `my projects, é`, layout);
      install(path.join(project, 'node_modules'));
      fs.writeFileSync(path.join(project, 'package.json'), '{}');
      fs.copyFileSync(path.join(root, 'spec/sandbox/setup-modules/walls.js'), path.join(project, 'walls.js'));
      for (const node of binaries) {
        const { status } = spawnSync(node, [__filename, '--probe', project, outside], { stdio: 'inherit' });
        console.log(status === 0 ? 'ok    ' : 'FAILED', execFileSync(node, ['-v']).toString().trim(), layout);
        if (status !== 0) process.exitCode = 1;
      }
    }
  } finally {
    fs.rmSync(folder, { recursive: true });
  }
}

const args = process.argv.slice(2);
if (args[0] === '--probe') {
  // Stays a failure if the process runs out of work before the probe has ended.
  process.exitCode = 1;
  probe(args[1], args[2]).then(() => (process.exitCode = 0), console.error);
} else {
  checkAll(args.length > 0 ? args : [process.execPath]);
}
