import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { captureValue, toBudget } from '../../src/fitness/budget.js';
import { readDimension } from '../../src/fitness/dimension.js';
import { runDimensions } from '../../src/fitness/run.js';
import { summarize } from '../../src/fitness/summary.js';
import { commit, createRepository, git } from '../support/repository.js';
import { writeFiles } from '../support/scratch.js';
import { fitness, newPlace, newProject, resultsIn, withMetrics } from './project.js';

const capture = 'total: (.*)';
const read = (metric) => readDimension(withMetrics({ name: 'size', ...metric })['fitness/main.md'], 'a.md');
const printing = (number, budget) => [read({ command: `echo "total: ${number}"`, budget: { capture, ...budget } })];
const numberIn = (text, more) => captureValue(toBudget({ capture, ...more }), `total: ${text}`);

describe('a captured number', () => {
  test.each([
    ['85.5%', {}, 85.5],
    ['-.5', {}, -0.5],
    ['1.5e3', {}, 1500],
    ['1,234', {}, 1234],
    ['1,234', { decimal: ',' }, 1.234],
    ['1\ntotal: 2', {}, 2],
    ['1\ntotal: 2', { match: 'first' }, 1],
  ])('%j with %j is %d', async (text, more, value) => {
    expect(await numberIn(text, more)).toBe(value);
  });

  test.each(['85,5', '0,123', '1.2.3', '', '-', '.', 'NaN', '1e999', '0x10', '12 kB'])('%j is none', async (text) => {
    expect((await numberIn(text)).message).toContain('is not a number');
  });

  test('is read back as each language writes it', async () => {
    const locales = fc.constantFrom(['en', '.'], ['de-CH', '.'], ['de', ','], ['fr', ',']);
    const roundTrip = fc.asyncProperty(fc.integer(), locales, async (cents, [locale, decimal]) => {
      expect(await numberIn((cents / 100).toLocaleString(locale), { decimal })).toBe(cents / 100);
    });
    await fc.assert(roundTrip, { seed: 1, numRuns: 200 });
  });
});

describe('a budget', () => {
  const place = newPlace();

  test.each([
    [80, { at_least: 80 }, 0, undefined],
    [79.9, { at_least: 80 }, 0, '79.9 is below the minimum of 80'],
    [101, { at_least: 1, at_most: 100 }, 0, '101 is above the maximum of 100'],
    [85, { at_least: [80, 'Base'] }, 90, "85 is below the base's 90"],
    [75, { at_least: [80, 'base'] }, 70, '75 is below the minimum of 80'],
    [80.3, { at_least: 'base', tolerance: 0.1 }, 80.4, undefined],
    [204, { at_most: 'base', tolerance: '2%' }, 200, undefined],
    [205, { at_most: 'base', tolerance: '2%' }, 200, "205 is above the base's 200 by more than 2%"],
    [1, { at_most: 'base' }, 'n/a', '1 cannot be compared with the base, which was not measured'],
    ['n/a', { at_most: 1 }, 0, 'no number was captured: "n/a" is not a number whose decimal mark is "."'],
  ])('on %s with %j and a base of %s is missed by: %s', async (value, budget, onBase, miss) => {
    const base = await runDimensions(printing(onBase, budget), place, { base: 'self' });

    const report = await runDimensions(printing(value, budget), place, { base });

    expect(resultsIn(report)[0].missed_budget).toBe(miss);
    expect(summarize(report)).toMatchObject({ passed: !miss, summary: expect.stringContaining(miss ?? '1 of 1') });
  });

  test('is applied afresh to a result that is reused', async () => {
    const dimensions = (value) => printing(value, { at_most: 'base' });
    const [earlier] = resultsIn(await runDimensions(dimensions(5), place, { base: 'self' }));
    const base = await runDimensions(dimensions(4), place, { base: 'self' });

    const report = await runDimensions(dimensions(0), place, { base, reuse: () => earlier });

    expect(resultsIn(report)).toMatchObject([{ state: 'fail', value: 5, reused: true }]);
  });

  test.each([
    [{ capture }, 'budget needs at_least or at_most'],
    [{ capture: 'total', at_most: 1 }, 'budget.capture needs exactly one group'],
    [{ capture, at_most: 'main' }, 'budget.at_most must be a number, "base"'],
    [{ capture, at_most: 1, tolerance: 1 }, 'budget.tolerance applies only to a limit of "base"'],
    [{ capture, at_most: 1, atleast: 1 }, 'budget.atleast is not allowed here'],
  ])('of %j is refused', (budget, why) => {
    expect(read({ command: 'true', budget }).message).toContain(why);
  });
});

describe('the command line measures the base', () => {
  function projectThatGrew(config) {
    const project = createRepository(newProject(), {
      ...withMetrics(
        { name: 'build', command: 'cat .env installed app.js > bundle' },
        { name: 'size', command: 'wc -c < bundle', gate: 'hard', budget: { capture: '(\\d+)', at_most: 'base' } },
      ),
      ...{ '.sluice/config.yaml': config, '.gitignore': '.env\ninstalled\nbundle\n', 'app.js': '123' },
    });
    commit(project, { 'app.js': '12345' });
    writeFiles(project, { '.env': '1', installed: '1' });
    return project;
  }
  const CONFIG = 'setup: printf 1 > installed\ncopy: [.env, .absent]';
  const stateOfGit = (project) =>
    execFileSync('sh', ['-c', 'find .git -type f | sort | xargs cksum'], { cwd: project });

  test('on a checkout that is set up, and leaves no trace, even from inside a hook', async () => {
    const [project, temporary] = [projectThatGrew(CONFIG), newProject()];
    const before = stateOfGit(project);
    const env = { TMPDIR: temporary, GIT_DIR: join(project, '.git'), GIT_INDEX_FILE: join(project, '.git/index') };

    const { code, stdout } = await fitness(project, 'run --base HEAD~1', env);

    expect([code, stdout]).toEqual([2, expect.stringContaining("Missed budgets: size (7 is above the base's 5).")]);
    expect(stateOfGit(project)).toEqual(before);
    expect(readdirSync(temporary)).toEqual([]);
  });

  test('in a shallow clone', async () => {
    const [project, clone] = [projectThatGrew(CONFIG), newProject()];
    commit(project, { 'app.js': '1' });
    git(clone, 'clone', '--depth=2', `file://${project}`, '.');
    writeFiles(clone, { '.env': '1', installed: '1' });

    expect((await fitness(clone, 'run --base HEAD~1')).code).toBe(0);
  });

  test('and fails the budget if the set-up fails', async () => {
    const { code, stdout } = await fitness(projectThatGrew('setup: echo offline; false'), 'run');

    expect([code, stdout]).toEqual([2, expect.stringMatching(/set-up failed:\n {2}\| offline[^]*not measured/)]);
  });

  test('unless an earlier report is given', async () => {
    const project = projectThatGrew('setup: "false"');
    await fitness(project, 'run --output out/base.json');

    expect((await fitness(project, 'run --baseline out/base.json')).code).toBe(0);
  });
});
