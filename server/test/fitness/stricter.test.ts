// One test or more for each way in which Sluice is stricter than Entrix.
import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { readReport } from '../../src/fitness/posted-report.js';
import { commit, createRepository, git } from '../support/repository.js';
import { writeFiles } from '../support/scratch.js';
import { fitness, newProject, resultsIn, statesIn, withMetrics } from './project.js';

const PASS = { name: 'pass', command: 'true' };
const newRepository = (files) => createRepository(newProject(), files);

test.each([
  ['fails without the words of its pattern', { command: 'echo 3 failed; false', pattern: 'passed' }, 'fail'],
  ['has no SARIF', { command: 'absent.sarif', evidence_type: 'sarif' }, 'unknown'],
  ['is a probe', { command: 'graph:impact', evidence_type: 'probe' }, 'unknown'],
])('a hard gate that %s blocks', async (_, metric, state) => {
  const { code, json } = await fitness(newProject(withMetrics(PASS, { ...metric, gate: 'hard' })), 'run --json');

  expect([code, statesIn(json).unknown]).toEqual([2, state]);
});

test.each([
  ['run --dimension mian', 1, 'No dimension is named "mian". There are: main.'],
  ['run --base mian', 1, '"mian" names no commit'],
  ['run --base=--all', 1, '"--all" names no commit'],
  ['hook file-length', 1, 'has no file_budgets.json'],
  ['run --tier quick', 2, 'must be one of: fast, normal, deep'],
  ['run --board SHOP', 2, 'need --post'],
  ['run --metric PASS --tier Fast', 0, 'No metric was selected'],
])('%s exits %i', async (line, exit, words) => {
  const { code, stdout, stderr } = await fitness(newRepository(withMetrics(PASS)), line);

  expect([code, stdout + stderr]).toEqual([exit, expect.stringContaining(words)]);
});

test('growth that was committed fails the ratchet against --base, and not against HEAD', async () => {
  const project = newRepository({
    'fitness/file_budgets.json': '{ "default_max_lines": 1, "include_roots": ["."], "extensions": [".go"] }',
    'größe.go': '1\n2\n',
  });
  commit(project, { 'größe.go': '1\n2\n3\n' });

  expect(await fitness(project, 'hook file-length')).toMatchObject({
    code: 0,
    stdout: 'file_budget_checked: 1\nfile_budget_violations: 0\n',
  });
  expect(await fitness(project, 'hook file-length --base HEAD~1 --changed-only')).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('größe.go has 3 lines, over its limit of 2'),
  });
});

test('of the files that are over their budget, only those that grew or are new fail', async () => {
  const project = newRepository({
    'fitness/file_budgets.json': '{ "default_max_lines": 1, "include_roots": ["."], "extensions": [".go"] }',
    ...Object.fromEntries(['same', 'reworded', 'grown'].map((name) => [`${name}.go`, '11\n22\n33\n'])),
  });
  writeFiles(project, { 'reworded.go': '1\n2\n3\n', 'grown.go': '1\n2\n3\n44\n', 'new.go': '11\n22\n33\n' });

  expect((await fitness(project, 'hook file-length --json')).json.violations).toMatchObject([
    { path: 'grown.go', limit: 3 },
    { path: 'new.go', limit: 1 },
  ]);
});

test('a staged file that Entrix would pass over in silence is named', async () => {
  const budgets = '{ "default_max_lines": 1, "include_roots": ["lib"], "extensions": [".js"] }';
  const project = newRepository({ 'fitness/file_budgets.json': budgets, 'src/a.js': '' });
  writeFiles(project, { 'lib/b.js': '1\n2\n' });
  git(project, 'add', '--all');

  expect((await fitness(project, 'hook file-length --staged-only')).stderr).toContain('outside src: lib/b.js.');
});

describe('a change', () => {
  const watching = (name, glob) => ({ name, command: 'echo "$ROUTA_FITNESS_CHANGED_FILES"', run_when_changed: [glob] });
  const files = {
    ...withMetrics(
      ...[watching('deleted', 'gone/*'), watching('renamed', 'old/*'), watching('accented', 'é/*')],
      ...[watching('untouched', 'kept/*'), { name: 'go', command: 'true', scope: ['Go'] }],
    ),
    'fitness/review-triggers.yaml': 'review_triggers: [{ name: any, type: changed_paths, paths: ["*"] }]',
    ...{ 'gone/a.go': 'a\nb\n', 'old/b.go': 'the same\n', 'é/c.go': 'c\n', 'kept/d.go': 'd\n', 'kept/e.png': '\0' },
  };
  let project;
  beforeAll(() => {
    project = newRepository(files);
    rmSync(join(project, 'gone'), { recursive: true });
    git(project, 'mv', 'old', 'new');
    commit(project, { 'é/c.go': 'c\nd\n', 'image.png': '\0\0' });
  });

  test('selects metrics by deleted, renamed and non-ASCII files, in any language', async () => {
    const { json } = await fitness(project, 'run --json --changed-only --base HEAD~1...HEAD');

    expect(Object.keys(statesIn(json))).toEqual(['deleted', 'renamed', 'accented', 'go']);
    expect(resultsIn(json)[0].output).toBe('image.png\nnew/b.go\né/c.go\n');
  });

  test('fires triggers by the same files', async () => {
    expect((await fitness(project, 'review-trigger --json')).json).toMatchObject({
      changed_files: ['gone/a.go', 'image.png', 'new/b.go', 'old/b.go', 'é/c.go'],
      diff_stats: { file_count: 3, added_lines: 1, deleted_lines: 2 },
    });
  });

  test('may be named with ./', async () => {
    expect(statesIn((await fitness(project, 'run --json --files ./kept/d.go')).json)).toHaveProperty('untouched');
  });
});

test('a dry run runs nothing, and is never evidence', async () => {
  const { code, json } = await fitness(newProject(withMetrics({ command: 'false' })), 'run --dry-run --output -');

  expect([code, json.dry_run]).toEqual([0, true]);
  expect(readReport(json).message).toContain('dry run');
});

test('a git root will do, from any folder below it', async () => {
  const project = newRepository({ ...withMetrics({ command: 'test -d .git' }), 'web/package.json': '{}' });
  mkdirSync(join(project, 'web/src'));

  expect((await fitness(join(project, 'web/src'), 'run')).code).toBe(0);
});

test('a project below the top of its repository sees paths from its own root', async () => {
  const top = newRepository({ 'shop/package.json': '{}', 'shop/src/a.js': '1\n2\n', 'other.js': '' });
  const budgets = '{ "default_max_lines": 1, "include_roots": ["./src/"], "extensions": [".js"] }';
  writeFiles(top, { 'shop/fitness/file_budgets.json': budgets, 'shop/src/a.js': '1\n2\n3\n', 'other.js': '1' });

  const { json } = await fitness(join(top, 'shop'), 'hook file-length --changed-only --json');

  expect(json.violations).toMatchObject([{ path: 'src/a.js', lines: 3, limit: 2 }]);
});

test("commands read none of the user's shell files", async () => {
  const home = newProject({ '.bash_profile': 'exit 1', '.bashrc': 'exit 1' });

  expect((await fitness(newProject(withMetrics(PASS)), 'run', { HOME: home, SSH_CLIENT: 'a' })).code).toBe(0);
});

test('a trigger of an unknown type is reported by file and line', async () => {
  const project = newProject({ 'fitness/review-triggers.yaml': 'review_triggers:\n- type: changed_path\n' });

  expect(await fitness(project, 'review-trigger a.js')).toMatchObject({
    code: 0,
    stderr: expect.stringContaining('fitness/review-triggers.yaml:2:3: review_triggers[0].type is not one of'),
  });
});

test.each([
  ['run', { 'docs/fitness/README.md': '' }, 'fitness/ is not read while docs/fitness/ has files'],
  ['run', { 'fitness/manifest.yaml': 'evidence_files: []' }, 'the files that fitness/manifest.yaml lists'],
  ['run --baseline fitness', {}, 'Cannot read fitness'],
  ['release-trigger --manifest fitness', { 'fitness/release-triggers.yaml': 'release_triggers: []' }, 'Cannot read'],
])('%s beside %j names the cause', async (line, files, cause) => {
  const { code, stderr } = await fitness(newProject({ ...withMetrics(PASS), ...files }), line);
  expect({ code, stderr }).toEqual({ code: 1, stderr: expect.stringContaining(cause) });
});

test('file budgets whose roots are all absent say that they cover nothing', async () => {
  const budgets = JSON.stringify({ default_max_lines: 1, include_roots: ['source'], extensions: ['.ts'] });
  const project = newProject({ 'fitness/file_budgets.json': budgets, 'src/a.ts': '1\n2\n' });
  expect((await fitness(project, 'hook file-length')).stderr).toContain('none of their include_roots, source');
});
