import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { loadPolicy } from '../../src/app/boards/policy.js';
import { metricsOf } from '../../src/fitness/dimension.js';
import { overBudget } from '../../src/fitness/file-budgets.js';
import { ROOT } from '../support/scratch.js';
import { CLI } from '../support/sluice.js';

const read = (path) => readFileSync(join(ROOT, path), 'utf8');
const paths = ['fitness', '.sluice'].flatMap((folder) =>
  readdirSync(join(ROOT, folder)).map((name) => `${folder}/${name}`),
);
const ownPolicy = () => loadPolicy({ paths, read: async (path) => read(path) }, '2000-01-01');

test("Sluice's own rules are valid", () => {
  expect(execFileSync(process.execPath, [CLI, 'fitness', 'validate'], { cwd: ROOT, encoding: 'utf8' })).toMatch('100');
});

test('a gate can load them, and each is a hard gate that runs a script of package.json', async () => {
  const policy = await ownPolicy();
  expect(policy).toMatchObject({ lacksChecks: null, config: { setup: expect.any(String) } });
  expect(policy.triggers).not.toBeNull();
  expect(metricsOf(policy.local).map(({ command }) => command)).toContain('npm test');
  expect(metricsOf(policy.ci).map(({ command }) => command)).toContain('npm run test:system');

  const scripts = Object.keys(JSON.parse(read('package.json')).scripts);
  for (const { command, hard } of metricsOf([...policy.local, ...policy.ci])) {
    expect({ command, hard }).toEqual({ command, hard: true });
    expect(scripts).toContain(command.replace(/^npm (run )?/, ''));
  }
});

test.each(['server/src/a.ts', 'server/test/a.js', 'web/src/a.tsx', 'scripts/a.js'])(
  '%s may have 400 lines, and no more',
  async (path) => {
    const { budgets } = await ownPolicy();
    const files = [400, 401].map((lines) => ({ path, lines }));
    expect(overBudget(budgets, files)).toMatchObject([{ lines: 401 }]);
  },
);
