export default {
  // Samples for Sluice to work on, which are not part of it.
  ignore: ['demo/**', 'server/test/fitness/cases/**'],
  // scripts/build.js starts it by its path.
  ignoreDependencies: ['turbo'],
  // The system tests run these, but for pytest, which is only named in a test's sample.
  ignoreBinaries: ['docker-compose', 'ldd', 'openssl', 'podman', 'pytest', 'redis-server', 'umount', 'unshare'],
  workspaces: {
    '.': { entry: ['bench/{main,fitness}.js', 'chaos/{main,agent}.js', 'scripts/{backup-fixture,server-loader}.js'] },
    server: {
      entry: [
        'src/cli/main.ts',
        'src/agent/*/main.ts',
        'src/infra/browser/driver.ts',
        'src/infra/files/clerk.main.ts',
        'src/infra/pty/keeper.ts',
        'src/cli/hooks/send.ts',
        'src/cli/ssh/far/*.ts',
        'test/**/*.test.ts',
        'test/{agent/notes-server,support/terminal-agent}.js',
      ],
    },
    'server/test/system/forge-apis': { entry: ['gitlab-tour.ts'], ignoreDependencies: ['@octokit/openapi'] },
    web: { entry: ['public/*.js', 'test/**/*.test.ts'] },
  },
};
