import fc from 'fast-check';
import { readDimension } from '../../src/fitness/dimension.js';
import { countLines, overBudget, readFileBudgets } from '../../src/fitness/file-budgets.js';
import { loadDimensions } from '../../src/fitness/policy.js';
import { countSarif } from '../../src/fitness/sarif.js';
import { judgeRelease, readReleaseManifest, readReleaseTriggers } from '../../src/fitness/triggers/release.js';
import { firedReviewTriggers, readReviewTriggers } from '../../src/fitness/triggers/review.js';
import { Refusal } from '../../src/protocol/refusal.js';

const then = (read, use) => (text, name) => {
  const value = read(text, name);
  return value instanceof Refusal ? value : use(value);
};

const DIMENSION = `---
weight: 100
metrics:
  - command: |
      npm ci
      npm test
    gate: hard
    serial: true
    tier: fast
    execution_scope: ci
    evidence_type: sarif
    scope: [web]
    pattern: a+
    waiver: { reason: 1 day, expires_at: 2030-01-31 }
    budget: { capture: (1), match: first, at_least: [1, base] }
---
`;

const ARTIFACTS = [{ kind: 'npm', entries: [{ path: 'a.map' }] }];

/** For each kind of file: a sample, what it means, and the values whose letter case does not matter. */
const FILES = {
  'a.md': [DIMENSION, readDimension, /(?<=[ []|: )(hard|true|fast|sarif|web|first|base)\b|(?<=scope: )ci/g],
  'file_budgets.json': [
    '{\n"default_max_lines": 9,\n"include_roots": ["src"],\n"extensions": [".ts"],\n"extension_max_lines": {".ts": 1}\n}',
    then(readFileBudgets, (budgets) => overBudget(budgets, [{ path: 'src/a.ts', lines: 2 }])),
    /\.ts/g,
  ],
  'review-triggers.yaml': [
    'review_triggers:\n- type: changed_paths\n  paths: [a]\n  severity: high\n  action: advisory\n',
    then(readReviewTriggers, (triggers) => firedReviewTriggers(triggers, { files: ['a'], stats: {} })),
    /changed_paths|high|advisory/g,
  ],
  'release-triggers.yaml': [
    'release_triggers:\n- type: unexpected_file\n  patterns: ["*.map"]\n  apply_to: [npm]\n  action: block_release\n',
    then(
      readReleaseTriggers,
      (rules) => judgeRelease(rules, { files: [], artifacts: ARTIFACTS, baseline: [] }).triggers,
    ),
    /unexpected_file|npm|block_release/g,
  ],
  'manifest.json': [JSON.stringify({ artifacts: ARTIFACTS }, null, 1), readReleaseManifest],
};

const SAVED_WITH = Object.entries({
  CRLF: (text) => text.replaceAll('\n', '\r\n'),
  'a byte order mark': (text) => `\uFEFF${text}`,
  'blank lines': (text) => `\n \n${text.replace(/\n(?! {6})/g, '\n\n')}\n`,
});

describe.each(Object.entries(FILES))('%s', (name, [text, read, values]) => {
  const clean = read(text, name);
  const shouted = values ? [['capitals', () => text.replace(values, (value) => value.toUpperCase())]] : [];

  test.each([...SAVED_WITH, ...shouted])('is the same with %s', (_, save) => {
    expect(clean instanceof Refusal || Object.keys(clean).length === 0).toBe(false);
    expect(read(save(text), name)).toEqual(clean);
  });

  test('is read, or refused by name and line, wherever it is damaged', () => {
    const damaged = fc.property(fc.nat(text.length), fc.nat(10), fc.string({ maxLength: 5 }), (at, cut, junk) => {
      const result = read(text.slice(0, at) + junk + text.slice(at + cut), name);
      if (result instanceof Refusal) expect(result.message).toMatch(new RegExp(`^${name}(:\\d+| is not valid YAML)`));
    });
    fc.assert(damaged, { seed: 1, numRuns: 200 });
  });
});

test.each(SAVED_WITH)('a manifest and a SARIF log are the same with %s', async (_, save) => {
  const files = { 'fitness/manifest.yaml': save('evidence_files:\n- docs/a.md\n'), 'docs/a.md': DIMENSION };

  expect(await loadDimensions({ paths: Object.keys(files), read: async (path) => files[path] })).toMatchObject([
    { source: 'docs/a.md' },
  ]);
  expect(countSarif(save('{"runs":\n[{"results": [{"level": "Error"}]}]}'))).toMatchObject({ errors: 1 });
});

test.each([
  ['a.md', ['2030-01-31', '31/01/2030'], 'a.md:14:30: metrics[0].waiver.expires_at must be a date'],
  ['a.md', ['2030-01-31', '2030-02-30'], 'a.md:14:30: metrics[0].waiver.expires_at must be a date'],
  ['a.md', ['expires_at', 'expires'], 'a.md:14:30: metrics[0].waiver.expires must be written expires_at'],
  ['a.md', [/\{ reason.*/, '{}'], 'a.md:14:5: metrics[0].waiver needs a reason or an expires_at'],
  ['a.md', ['gate: hard', 'hard_gate: ture'], 'a.md:7:5: metrics[0].hard_gate must be true or false'],
  ['a.md', ['[web]', 'web'], 'a.md:12:5: metrics[0].scope must be a list'],
  ['a.md', [/./g, '$&\0'], 'a.md:1: is not UTF-8 text'],
  ['file_budgets.json', ['9', '"9"'], 'file_budgets.json:2:1: default_max_lines must be a whole number'],
  ['file_budgets.json', ['"src"', "'src'"], 'file_budgets.json:3: is not valid JSON'],
  ['file_budgets.json', ['1}', '1,}'], 'file_budgets.json:5: is not valid JSON'],
  ['review-triggers.yaml', [' paths', ' path'], 'review-triggers.yaml:2:3: review_triggers[0] needs paths'],
])('%s with %s is refused', (name, [from, to], why) => {
  const [text, read] = FILES[name];

  expect(read(text.replace(from, to), name).message).toContain(why);
});

test('a metric may be named n, which YAML 1.1 would take for false', () => {
  expect(readDimension('---\nmetrics: [{ name: n, command: ls, hard_gate: Yes }]\n---', 'a.md').metrics).toMatchObject([
    { name: 'n', hard: true },
  ]);
});

test('lines are counted however they end', () => {
  const lines = fc.array(fc.constantFrom('a', ' ', 'é'));
  const counted = fc.property(lines, fc.constantFrom('\n', '\r\n', '\r'), (texts, end) => {
    expect(countLines(texts.join(end))).toBe(texts.length);
    expect(countLines(Buffer.from(texts.map((text) => text + end).join('')))).toBe(texts.length);
  });
  fc.assert(counted, { seed: 1 });
});
