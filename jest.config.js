/** Packages that ship only ES modules, which jest on Node 20 cannot load untransformed. */
const ESM_ONLY = ['p-limit', 'yocto-queue', 'd3-[a-z-]+', 'internmap'];

module.exports = {
  roots: ['<rootDir>/test'],
  testMatch: ['**/*.test.ts'],
  transform: { '\\.[jt]s$': ['@swc/jest', { jsc: { target: 'es2022' } }] },
  transformIgnorePatterns: [`/node_modules/(?!(${ESM_ONLY.join('|')})/)`, '/dist/'],
  // Jest's sandbox makes each use of a global slow, which shows in the statistics' inner loops.
  sandboxInjectedGlobals: ['Math', 'Number', 'Object', 'Array', 'String', 'JSON', 'Map', 'Set', 'Symbol', 'Infinity'],
  testEnvironment: '<rootDir>/test/support/reuse/environment.cjs',
  globalSetup: '<rootDir>/test/support/set-up.ts',
  globalTeardown: '<rootDir>/test/support/teardown.ts',
  setupFiles: ['<rootDir>/test/support/offline.ts'],
  testSequencer: '<rootDir>/test/support/sequencer.cjs',
  // Many tests wait for a timer or another process, so there are more workers than cores.
  maxWorkers: require('node:os').availableParallelism() + 2,
  // What a test file leaves running holds its modules in memory.
  workerIdleMemoryLimit: '1000MB',
  maxConcurrency: 2,
  testTimeout: 240_000,
};
