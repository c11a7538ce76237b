// Runs the specs that involve Nest against the first and the latest release that the package accepts.
// Nest 12 is ES modules, which jest can require only on Node 24.9 or later.
const { execFileSync } = require('node:child_process');
const { mkdtempSync, rmSync } = require('node:fs');
const { tmpdir } = require('node:os');
const { join } = require('node:path');
const config = require('../../jest.config');

const PACKAGES = ['common', 'core', 'platform-express', 'platform-fastify', 'swagger'].map(
  (name) => `@nestjs/${name}`,
);
const SHARED = ['class-transformer', 'class-validator', 'reflect-metadata', 'rxjs'];
const SPECS = ['spec/nest', 'spec/evaluation/exceptions', 'existing-classes', 'corpus.spec', 'swagger.spec'];

const rootDir = join(__dirname, '../..');
for (const version of ['11.0.1', '12']) {
  const folder = mkdtempSync(join(tmpdir(), 'yith-nest-'));
  try {
    console.log(`Nest ${version}`);
    const wanted = PACKAGES.map((name) => `${name}@${version}`);
    execFileSync('npm', ['install', '--silent', '--legacy-peer-deps', '--prefix', folder, ...wanted], {
      stdio: 'inherit',
    });
    const moduleNameMapper = {
      ...config.moduleNameMapper,
      ...Object.fromEntries(
        PACKAGES.map((name) => [`^${name}$`, require.resolve(name, { paths: [folder] })]),
      ),
      '^(@nestjs/(common|core)/.*)$': join(folder, 'node_modules/$1'),
      // Decorators must record into the one copy that the specs use.
      [`^((${SHARED.join('|')})(/.*)?)$`]: '<rootDir>/node_modules/$1',
    };
    const settings = JSON.stringify({ ...config, rootDir, moduleNameMapper });
    const jest = [
      '--experimental-vm-modules',
      require.resolve('jest/bin/jest'),
      '--config',
      settings,
      ...SPECS,
    ];
    execFileSync(process.execPath, jest, { cwd: rootDir, stdio: 'inherit' });
  } finally {
    rmSync(folder, { recursive: true });
  }
}
