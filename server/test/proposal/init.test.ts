import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { newProject } from '../fitness/project.js';
import { fitnessFile, git } from '../support/repository.js';
import { writeFiles } from '../support/scratch.js';
import { additionsTo, init, repositoryWith } from './run-init.js';

const BOTH = ['.sluice/config.yaml', 'fitness/checks.md'];

const SHOP = {
  'package.json': JSON.stringify({ scripts: { test: 'node src/test.js' }, dependencies: { tax: 'file:tax' } }),
  'tax/package.json': '{ "name": "tax", "version": "1.0.0" }',
  'tax/index.js': 'module.exports = 20;',
  'src/test.js': "require('assert').equal(require('tax'), 20);",
};

/** A repository with this set-up, whose tests are this script. */
const withScript = (test, setup = 'node -v') => ({
  'package.json': JSON.stringify({ scripts: { test } }),
  '.sluice/config.yaml': `setup: ${setup}\n`,
});

test.concurrent('it installs and tests a copy, and adds only its two files to the checkout', async () => {
  const repository = repositoryWith(SHOP);
  const { code, stdout, stderr, temporary } = await init(join(repository, 'src'));

  expect(stdout).toMatch(/PASS .* set-up .* npm install.*\n +PASS .* npm run test\n\nThe trial passed/);
  expect(stderr).toMatch(/^Trying set-up: npm install.*\nTrying tests: npm run test\n$/);
  expect(code).toBe(0);
  expect(additionsTo(repository)).toEqual(BOTH);
  expect(readdirSync(temporary).filter((name) => name.startsWith('sluice-init'))).toEqual([]);

  expect(await init(repository)).toMatchObject({ code: 1, stderr: expect.stringContaining('already has checks') });
});

test.concurrent('a pass that needs an ignored file fails, until the config lists it', async () => {
  const repository = repositoryWith({ ...withScript('cat .env'), '.gitignore': '.env\n' });
  writeFiles(repository, { '.env': 'KEY=1\n' });

  const failed = await init(repository, '--dry-run');
  expect(failed.code).toBe(1);
  expect(failed.stdout).toMatch(/FAIL[^]*\| cat: \.env[^]*The trial failed[^]*ignores \.env.*`copy:`/);
  expect(additionsTo(repository)).toEqual(['.env']);

  writeFiles(repository, { '.sluice/config.yaml': 'copy: [.env]\n' });
  const passed = await init(repository, '--json');
  expect(JSON.parse(passed.stdout)).toMatchObject({ written: true, trial: { passed: true }, ignored: [] });
  expect(readFileSync(join(repository, '.sluice/config.yaml'), 'utf8')).toBe('copy: [.env]\n');
});

test.concurrent('a set-up that also builds works, and is said to be slower', async () => {
  const { code, stdout } = await init(repositoryWith(withScript('cat built.js', 'touch built.js')));
  expect([code, stdout]).toEqual([0, expect.stringContaining('also builds built.js')]);
});

test.concurrent('after a failed set-up no check runs', async () => {
  const { stdout } = await init(repositoryWith(withScript('node -v', 'no-such-installer')));
  expect(stdout).toMatch(/FAIL .* set-up.*\n +not run[^]*A program was not found[^]*correct `setup`/);
});

test.concurrent("--no-try runs nothing, and the repository's own checks stay as they are", async () => {
  const repository = repositoryWith({ ...SHOP, 'fitness/own.md': fitnessFile({ command: 'false', hard_gate: true }) });
  const { code, stdout, stderr } = await init(repository, '--no-try', '--json');
  expect([code, stderr, JSON.parse(stdout).trial]).toEqual([0, '', null]);
  expect(additionsTo(repository)).toEqual(['.sluice/config.yaml']);
});

test.concurrent('it says why nothing can be proposed', async () => {
  const unborn = newProject(SHOP);
  git(unborn, 'init');
  const places = [newProject(SHOP), unborn, repositoryWith({ 'README.md': '' })];
  const answers = await Promise.all(places.map((place) => init(place, '--json')));

  expect(answers.map(({ code, stdout }) => [code, JSON.parse(stdout).error.message])).toEqual(
    ['inside a git repository', 'no commit yet', 'has no package.json'].map((why) => [1, expect.stringContaining(why)]),
  );
});
