const shared = {
  testEnvironment: 'node',
  extensionsToTreatAsEsm: ['.ts'],
  moduleNameMapper: { '^(\\.{1,2}/.*)\\.js$': '$1' },
  modulePathIgnorePatterns: ['<rootDir>/web/.next', '<rootDir>/demo', '<rootDir>/server/test/fitness/cases/'],
  setupFilesAfterEnv: ['<rootDir>/server/test/support/matchers.js'],
  transform: {
    '\\.ts$': ['@swc/jest', { jsc: { target: 'es2023', parser: { syntax: 'typescript', decorators: true } } }],
  },
};

export default {
  testTimeout: 120_000,
  // Tests mostly wait for the servers that they start, so every core can take a file.
  maxWorkers: '100%',
  globalSetup: '<rootDir>/server/test/support/global-setup.js',
  reporters: ['default', '<rootDir>/server/test/support/failures-last.js'],
  testSequencer: '<rootDir>/server/test/support/sequencer.js',
  projects: [
    {
      ...shared,
      displayName: 'default',
      testMatch: ['<rootDir>/{server,web}/test/**/*.test.ts'],
      testPathIgnorePatterns: ['/node_modules/', '/test/system/'],
    },
    { ...shared, displayName: 'system', testMatch: ['<rootDir>/{server,web}/test/system/**/*.test.ts'] },
  ],
};
