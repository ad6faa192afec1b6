export default {
  // Samples for Sluice to work on, which are not part of it.
  ignore: ['demo/**', 'server/test/fitness/cases/**'],
  // scripts/build.js starts it by its path.
  ignoreDependencies: ['turbo'],
  // The first makes a test's certificate, and the second is only named in a test's sample.
  ignoreBinaries: ['openssl', 'pytest'],
  workspaces: {
    '.': { entry: ['bench/{main,fitness}.js', 'chaos/{main,agent}.js'] },
    server: {
      entry: [
        'src/cli/main.ts',
        'src/agent/scripted/main.ts',
        'src/infra/browser/driver.ts',
        'src/cli/ssh/far/*.ts',
        'test/**/*.test.ts',
      ],
    },
    'server/test/system/forge-apis': { entry: ['gitlab-tour.ts'], ignoreDependencies: ['@octokit/openapi'] },
    web: { entry: ['public/*.js', 'test/**/*.test.ts'] },
  },
};
