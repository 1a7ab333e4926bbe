module.exports = {
  roots: ['<rootDir>/test'],
  testMatch: ['**/*.test.ts'],
  transform: { '\\.ts$': '<rootDir>/test/support/reuse/transformer.cjs' },
  testEnvironment: '<rootDir>/test/support/reuse/environment.cjs',
  globalSetup: '<rootDir>/test/support/set-up.cjs',
  globalTeardown: '<rootDir>/test/support/teardown.cjs',
  setupFiles: ['<rootDir>/test/support/offline.ts'],
  testSequencer: '<rootDir>/test/support/sequencer.cjs',
  // Many tests wait for a timer or another process, so there are more workers than cores.
  maxWorkers: require('node:os').availableParallelism() + 2,
  // What a test file leaves running holds its modules in memory.
  workerIdleMemoryLimit: '1000MB',
  maxConcurrency: 2,
  testTimeout: 240_000,
};
