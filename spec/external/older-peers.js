// Runs the specs of decorated classes against the older releases of the peers that the package accepts.
const { execFileSync } = require('node:child_process');
const { mkdtempSync, rmSync } = require('node:fs');
const { tmpdir } = require('node:os');
const { join } = require('node:path');
const config = require('../../jest.config');

/** 0.14.0 and 0.14.1 record `@IsOptional` in their own way. */
const PEERS = [
  ['class-validator@0.14.0', 'reflect-metadata@0.1.13'],
  ['class-validator@0.14.1', 'reflect-metadata@0.1.14'],
  ['class-validator@0.14', 'reflect-metadata@0.2.0'],
];
const SPECS = ['spec/sources/classes', 'spec/marshal', 'spec/tools', 'spec/reference/luadoc'];

const rootDir = join(__dirname, '../..');
for (const peers of PEERS) {
  const folder = mkdtempSync(join(tmpdir(), 'yith-peers-'));
  const moduleNameMapper = {
    ...config.moduleNameMapper,
    '^((class-validator|reflect-metadata)(/.*)?)$': join(folder, 'node_modules/$1'),
  };
  const settings = JSON.stringify({ ...config, rootDir, moduleNameMapper });
  try {
    console.log(peers.join(' with '));
    execFileSync('npm', ['install', '--silent', '--prefix', folder, ...peers], { stdio: 'inherit' });
    execFileSync('npx', ['jest', '--config', settings, ...SPECS], { cwd: rootDir, stdio: 'inherit' });
  } finally {
    rmSync(folder, { recursive: true });
  }
}
