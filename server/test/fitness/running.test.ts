import { readDimension } from '../../src/fitness/dimension.js';
import { runDimensions } from '../../src/fitness/run.js';
import { fitness, newPlace, newProject, statesIn, withMetrics } from './project.js';

const dimension = (...metrics) => readDimension(withMetrics(...metrics)['fitness/main.md'], 'a.md');

/** The metrics that were under way as each one started. */
async function overlaps(dimensions, options) {
  const [running, seen] = [new Set(), []];
  await runDimensions(dimensions, newPlace(), {
    ...options,
    onStart: ({ name }) => seen.push([...running.add(name)].join('')),
    onResult: ({ name }) => running.delete(name),
  });
  return seen;
}
const metric = (name, more) => ({ name, command: 'true', ...more });

describe('metrics run', () => {
  const [parallel, serial] = [{ parallel: true }, { serial: true }];

  test('one at a time, except neighbours that are marked parallel', async () => {
    const metrics = [metric('a'), metric('b', parallel), metric('c', parallel), metric('d'), metric('e', parallel)];

    expect(await overlaps([dimension(...metrics)])).toEqual(['a', 'b', 'bc', 'd', 'e']);
  });

  test('together across dimensions when asked, except those marked serial', async () => {
    const dimensions = [dimension(metric('a')), dimension(metric('b'), metric('c', serial), metric('d'), metric('e'))];

    expect(await overlaps(dimensions, { parallel: true })).toEqual(['a', 'ab', 'c', 'd', 'de']);
  });

  test('no more at once than there are jobs', async () => {
    const seen = await overlaps([dimension(...[...'abcdef'].map(metric))], { parallel: true, jobs: 3 });

    expect(Math.max(...seen.map(({ length }) => length))).toBe(3);
  });

  test('really side by side with --parallel, and are reported in their order', async () => {
    const project = newProject(
      withMetrics(
        { name: 'meet', command: 'mkfifo pipe', serial: true },
        { name: 'reader', command: 'cat pipe', timeout_seconds: 20 },
        { name: 'writer', command: 'echo > pipe', timeout_seconds: 20 },
      ),
    );

    const { code, json } = await fitness(project, 'run --parallel --json');

    expect([code, Object.keys(statesIn(json))]).toEqual([0, ['meet', 'reader', 'writer']]);
  });
});

test("a waiver holds through its last day, and an admin's holds by name", async () => {
  const failing = (name, waiver) => ({ name, command: 'false', gate: 'hard', waiver });
  const metrics = dimension(
    ...[failing('today', { expires_at: '2030-01-31' }), failing('lapsed', { expires_at: '2030-01-30' })],
    ...[failing('always', { reason: 'legacy' }), failing('Flaky')],
  );

  const report = await runDimensions([metrics], newPlace(), { today: '2030-01-31', waived: ['FLAKY'] });

  expect(statesIn(report)).toEqual({ today: 'waived', lapsed: 'fail', always: 'waived', Flaky: 'waived' });
  expect(report.dimensions).toMatchObject([{ score: 75, hard_gate_failures: ['lapsed'] }]);
});

test('--tier takes that tier and the faster ones', async () => {
  const project = newProject(withMetrics(metric('a', { tier: 'fast' }), metric('b'), metric('c', { tier: 'deep' })));

  expect(Object.keys(statesIn((await fitness(project, 'run --tier normal --json')).json))).toEqual(['a', 'b']);
});

describe('a person sees', () => {
  const project = newProject(
    withMetrics(
      { name: 'lint', command: 'printf tidy' },
      { name: 'unit', command: 'echo broken; false', gate: 'hard' },
    ),
  );
  const shown = async (line) => (await fitness(project, line)).stdout.replace(/\d+\.\d s/g, 'TIME');
  const SUMMARY = `
DIMENSION  WEIGHT  PASSED  SCORE
main       100     1/2     50

FAIL: 1 of 2 checks pass. Failing: unit (hard gate). The score is 50, below the minimum of 80.
`;

  test('each metric start and end, the output of failures, and a summary', async () => {
    expect(await shown('run')).toBe(`start   lint
PASS    lint (TIME)
start   unit
FAIL    unit (hard gate, TIME)
  | broken
  | Exit code 1.
${SUMMARY}`);
  });

  test('all output as it comes, with --stream', async () => {
    expect(await shown('run --stream')).toMatch(/lint \| tidy\nPASS[^]*unit \| broken\nFAIL .*: Exit code 1\.\n/);
  });

  test('only failures and the summary, with --stream off', async () => {
    expect(await shown('run --stream off')).toBe(
      `FAIL    unit (hard gate, TIME)\n  | broken\n  | Exit code 1.\n${SUMMARY}`,
    );
  });

  test('bars, with --format ascii', async () => {
    expect(await shown('run --format ascii --progress-refresh 4')).toContain('50     ##########..........\n');
  });
});
