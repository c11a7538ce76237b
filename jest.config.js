/** @type {import('jest').Config} */
module.exports = {
  roots: ['<rootDir>/spec'],
  testMatch: ['**/*.spec.ts'],
  transform: { '\\.ts$': ['ts-jest', { diagnostics: { ignoreCodes: [151002] } }] },
  moduleNameMapper: { '^yith$': '<rootDir>/lib/index.ts', '^yith/nest$': '<rootDir>/lib/nest/index.ts' },
  globalSetup: '<rootDir>/scripts/build.js',
  testTimeout: 60_000,
};
