// Each folder in cases/ holds a project, arguments, and what Python Entrix 0.1.19 answered. Sluice gives the same
// answer, unless OURS states another.
import { cpSync, existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { commit, createRepository, git } from '../support/repository.js';
import { ROOT } from '../support/scratch.js';
import { fitness, newProject, statesIn } from './project.js';

const CASES = join(ROOT, 'server/test/fitness/cases');

const refused = (message) => () => ({ exit_code: 1, error: expect.stringContaining(message) });

/** A report of one dimension, from the states of its metrics. `*` marks a hard gate. */
function main(exit_code, score, states) {
  const metrics = Object.entries(states).map(([name, state]) => ({
    name: name.replace('*', ''),
    state,
    hard_gate: name.endsWith('*'),
  }));
  const [passed, total] = [metrics.filter(({ state }) => state === 'pass').length, metrics.length];
  const hard_gate_failures = metrics.filter((one) => one.hard_gate && one.state !== 'pass').map(({ name }) => name);
  return () => ({
    exit_code,
    final_score: score,
    hard_gate_blocked: exit_code === 2,
    score_blocked: score < 80,
    dimensions: [{ name: 'main', weight: 100, score, passed, total, hard_gate_failures, metrics }],
  });
}

const hidden = (name) => ({
  ...{ name, weight: 10, score: 0, passed: 0, total: 1, hard_gate_failures: ['never'] },
  metrics: [{ name: 'never', state: 'fail', hard_gate: true }],
});

/** Sluice's answer, from Entrix's, where it is stricter. */
const OURS = {
  '01-weights/mistyped-filter': refused('No metric is named "nosuch"'),
  '05-pattern': refused('docs/fitness/a.md:43:3: metrics[12].pattern is not usable'),
  '05-pattern/stream-off': refused('docs/fitness/a.md:43:3: metrics[12].pattern is not usable'),
  '08-scope': main(0, 100, { in_ci: 'pass', mistyped: 'pass' }),
  '08-scope/default': main(2, 0, { 'local_gate*': 'fail' }),
  '09-changed-only/bad-base': refused('"nosuchref" names no commit'),
  '09-changed-only/go-file': main(1, 50, { global: 'pass', env: 'fail' }),
  '12-discovery': ({ dimensions: [first, ...rest] }) => ({
    ...{ exit_code: 2, final_score: 10_000 / 120, hard_gate_blocked: true, score_blocked: false },
    dimensions: [first, hidden('blank'), hidden('bom'), ...rest],
  }),
  '12-discovery/validate': ({ dimensions: [first, ...rest] }) => ({
    ...{ exit_code: 1, total_weight: 120 },
    dimensions: [
      first,
      { name: 'blank', weight: 10, source: 'blank-first.md' },
      { name: 'bom', weight: 10, source: 'bom.md' },
      ...rest,
    ],
  }),
  '13-budgets/dot-slash': () => ({
    ...{ exit_code: 1, checked: 1 },
    violations: [{ path: 'src/legacy_grows.ts', lines: 10, limit: 9 }],
  }),
  '14-review-triggers/bad-base': refused('"nosuchref" names no commit'),
  '16-sarif-probe': (entrix) => ({
    ...{ ...entrix, exit_code: 2, hard_gate_blocked: true },
    dimensions: [{ ...entrix.dimensions[0], hard_gate_failures: ['missing_file', 'shell_probe'] }],
  }),
  '18-unsafe-empty-config': refused('manifest.yaml:1:1: evidence_files is required'),
  '18-unsafe-empty-config/validate': refused('manifest.yaml:1:1: evidence_files is required'),
  '19-unsafe-typos': refused('docs/fitness/a.md:5:3: metrics[0].command is required'),
  '19-unsafe-typos/validate': refused('docs/fitness/a.md:5:3: metrics[0].command is required'),
  // Entrix exits 1 for these too, with a stack or with no report.
  '22-broken-yaml': refused('docs/fitness/a.md:4:'),
  '22-broken-yaml/validate': refused('docs/fitness/a.md:4:'),
  '23-no-fitness-dir': refused('no metric was found'),
};

function setUp(name) {
  const [project, from] = [newProject(), join(CASES, name)];
  cpSync(join(from, 'project'), project, { recursive: true });
  if (!existsSync(join(from, 'change'))) return project;

  createRepository(project, {});
  cpSync(join(from, 'change'), project, { recursive: true });
  if (existsSync(join(from, 'git-mode.txt'))) git(project, 'add', '--all');
  else commit(project);
  return project;
}

/** Runs the arguments, and gives the answer in the shape in which Entrix's was recorded. */
async function answerTo(args, project) {
  const saved = join(newProject(), 'report.json');
  const { code, json } = await fitness(project, `${args} --json${args.startsWith('run') ? ` --output ${saved}` : ''}`);
  if (json.error) return { exit_code: code, error: json.error.message };

  const report = existsSync(saved) ? JSON.parse(readFileSync(saved, 'utf8')) : json;
  return {
    ...report,
    exit_code: code,
    dimensions: report.dimensions?.map((dimension) => ({ ...dimension, metrics: dimension.results })),
    triggers: report.triggers?.map((trigger) => ({ ...trigger, reason_count: trigger.reasons.length })),
  };
}

describe.each(readdirSync(CASES))('%s', (name) => {
  const variants = existsSync(join(CASES, name, 'variants')) ? readdirSync(join(CASES, name, 'variants')) : [];
  let project;
  beforeAll(() => void (project = setUp(name)));

  test.each([name, ...variants.map((variant) => `${name}/${variant}`)])('%s', async (id) => {
    const read = (file) => readFileSync(join(CASES, id.replace('/', '/variants/'), file), 'utf8');
    const entrix = JSON.parse(read('expected.json'));

    expect(await answerTo(read('args.txt').trim(), project)).toMatchObject(OURS[id]?.(entrix) ?? entrix);
  });
});

test('without its bad regular expression, 05-pattern differs only where Entrix gave up', async () => {
  const project = setUp('05-pattern');
  const file = join(project, 'docs/fitness/a.md');
  writeFileSync(file, readFileSync(file, 'utf8').replace(/- name: bad_regex\n.*\n.*\n/, ''));
  const { dimensions } = JSON.parse(readFileSync(join(CASES, '05-pattern/expected.json'), 'utf8'));
  const entrix = statesIn({ dimensions: [{ results: dimensions[0].metrics }] });

  const { json } = await fitness(project, 'run --json');

  expect(statesIn(json)).toEqual({ ...entrix, exit1_nomatch: 'fail', bad_regex: undefined });
});
