import fc from 'fast-check';
import { stringify } from 'yaml';
import { readDimension } from '../../src/fitness/dimension.js';
import { canFail, loadDimensions } from '../../src/fitness/policy.js';
import { runDimensions } from '../../src/fitness/run.js';
import { summarize } from '../../src/fitness/summary.js';
import { newPlace } from './project.js';

const dimension = (weight, ...metrics) =>
  `---\n${stringify({ dimension: `d${weight}`, weight, metrics })}---\n# Notes\n`;
const [PASS, FAIL] = [
  { name: 'pass', command: 'true' },
  { name: 'fail', command: 'echo broken; false' },
];

const load = (files) => loadDimensions({ paths: Object.keys(files), read: async (path) => files[path] });

async function run(...files) {
  const report = await runDimensions(
    await load(Object.fromEntries(files.map((text, n) => [`fitness/${n}.md`, text]))),
    newPlace(),
  );
  return { ...report, ...summarize(report) };
}

describe('the verdict', () => {
  test('passes at a weighted score of 80', async () => {
    expect(await run(dimension(60, PASS), dimension(40, PASS, FAIL))).toMatchObject({ final_score: 80, passed: true });
  });

  test('fails below it, and shows the failing output', async () => {
    expect(await run(dimension(50, PASS), dimension(50, PASS, FAIL))).toMatchObject({
      passed: false,
      summary: '2 of 3 checks pass. Failing: fail. The score is 75, below the minimum of 80.',
      output: '[fail]\nbroken\nExit code 1.',
    });
  });

  test.each([
    [{ hard_gate: true }, false],
    [{ gate: 'Hard' }, false],
    [{ hard_gate: true, gate: 'soft' }, true],
  ])('on a weightless failure with %j is %s', async (gate, passed) => {
    expect(await run(dimension(100, PASS), dimension(0, { ...FAIL, ...gate }))).toMatchObject({
      final_score: 100,
      passed,
    });
  });

  test.each([
    ['echo "12 Passed"', String.raw`\d+ passed$`, true],
    ['printf "a\\nok\\nb"', '(?m)^(?P<word>ok)$', true],
    ['printf "\\033[32mok\\033[0m"', '^ok$', true],
    ['echo failed', 'passed', false],
    ['echo passed; false', 'passed', false],
    ['echo failed; false', 'passed', false],
  ])('on %j with the pattern %s is %s', async (command, pattern, passed) => {
    expect((await run(dimension(100, { command, pattern }))).passed).toBe(passed);
  });

  test('is never a pass when nothing could be judged', async () => {
    const probe = { command: 'graph:impact', evidence_type: 'probe' };

    expect((await run(dimension(100, PASS, { ...probe, hard_gate: true }))).passed).toBe(false);
    expect((await run(dimension(100, probe))).passed).toBe(false);
  });
});

describe('the policy', () => {
  const namesIn = async (files) => (await load(files)).map(({ name }) => name);

  test('is in docs/fitness, or else in fitness, and not in a README, a subfolder or prose', async () => {
    const others = {
      'fitness/README.md': dimension(2, PASS),
      'fitness/sub/c.md': dimension(3, PASS),
      'fitness/d.md': '# Prose',
    };
    const files = { 'fitness/a.md': dimension(1, PASS), ...others };

    expect(await namesIn(files)).toEqual(['d1']);
    expect(await namesIn({ ...files, 'docs/fitness/a.md': dimension(4, PASS) })).toEqual(['d4']);
  });

  test('is only what a manifest lists', async () => {
    const files = { 'fitness/a.md': dimension(1, PASS), 'fitness/sub/b.md': dimension(2, PASS) };

    expect(await namesIn({ ...files, 'fitness/manifest.yaml': 'evidence_files: [./fitness/sub/b.md]' })).toEqual([
      'd2',
    ]);
    expect((await load({ ...files, 'fitness/manifest.yaml': 'evidence_files: [gone.md]' })).message).toContain(
      'manifest.yaml:1:18',
    );
  });

  test.each([
    [dimension(100, { name: 'x' }), 'a.md:5:5: metrics[0].command is required'],
    [dimension(100, { ...PASS, gate: 'hrad' }), 'a.md:7:5: metrics[0].gate must be one of'],
    [dimension(100, { ...PASS, pattern: '(' }), 'a.md:7:5: metrics[0].pattern is not usable'],
    ['---\nmetrics: []\n', 'no closing ---'],
  ])('is refused when it would turn a gate off: %#', async (text, why) => {
    expect((await load({ 'fitness/a.md': text })).message).toContain(why);
  });

  test('can fail only with a weight or a hard gate', async () => {
    const files = [dimension(1, FAIL), dimension(0, { ...FAIL, gate: 'hard' }), dimension(0, FAIL), dimension(100)];
    const policies = await Promise.all(files.map((text) => load({ 'fitness/a.md': text })));

    expect(policies.map(canFail)).toEqual([true, true, false, false]);
  });

  test('is read or refused wherever a file is damaged, and never throws', () => {
    const text = dimension(100, PASS, { ...FAIL, pattern: 'a+', timeout_seconds: 5 });
    const damaged = fc.property(fc.nat(text.length), fc.nat(10), fc.string({ maxLength: 5 }), (at, cut, junk) => {
      const result = readDimension(text.slice(0, at) + junk + text.slice(at + cut), 'a.md');
      if (result?.metrics) for (const { command } of result.metrics) expect(command).toMatch(/\S/);
      else if (result) expect(result.message).toMatch(/^a\.md/);
    });
    fc.assert(damaged, { seed: 20270102, numRuns: 500 });
  });
});
