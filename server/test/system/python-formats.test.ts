import { spawnSync } from 'node:child_process';
import fc from 'fast-check';
import { runCommand } from '../../src/fitness/commands/command.js';
import { fnmatcher } from '../../src/fitness/patterns/fnmatch.js';
import { toRegExp } from '../../src/fitness/patterns/python-regex.js';
import { newPlace } from '../fitness/project.js';

const textOf = (pieces, maxLength) => fc.string({ unit: fc.constantFrom(...pieces), maxLength });

const GLOB = textOf([...'ab/.*?[]!-^\\é😀', '**', '[a-b]', '[!a]', '[b-a]'], 6);
const PATH = textOf([...'abA/.[]!-^\\é😀\n'], 3);

const ATOM = fc.constantFrom(
  ...[...'aB.é1 }]', '{x', '[]a]', '[^]a]', '[\\w-]', '[a-c\\d]', '(a|b)', '(?s:.)', '(?-s:.)', '(?:a|)'],
  ...['\\w', '\\W', '\\d', '\\s', '\\-', '\\"', '\\ ', '\\n', '\\x61', '\\141', '\\U000000e9'],
);
const REPEAT = fc.constantFrom('', '', '*', '+?', '?', '{,1}', '{2}');
const PIECE = fc.oneof(
  fc.tuple(ATOM, REPEAT).map(([atom, repeat]) => (atom === ' ' ? atom : atom + repeat)),
  fc.constantFrom('^', '$', '\\A', '\\Z', '\\b', '|', '(?=a)', '(?<!a)', '(?#note)', '(?m:^)'),
);
const PATTERN = fc
  .tuple(fc.constantFrom('', '(?m)', '(?s)', '(?ms)', '(?i)(?x)'), fc.array(PIECE, { maxLength: 4 }))
  .map(([flags, pieces]) => flags + pieces.join(''));
const OUTPUT = textOf([...'abAé1 -]}"\n\r'], 5);

/** Python's own answer for each pair. */
function askPython(expression, pairs) {
  const script = `import fnmatch, json, re, sys\nprint(json.dumps([${expression} for p, t in json.load(sys.stdin.buffer)]))`;
  return JSON.parse(spawnSync('python3', ['-W', 'ignore', '-c', script], { input: JSON.stringify(pairs) }).stdout);
}

test("a glob agrees with Python's fnmatch", () => {
  const pairs = fc.sample(fc.tuple(GLOB, PATH), { seed: 1, numRuns: 4000 }).filter(([glob]) => !/^\.\//.test(glob));
  const answers = askPython('fnmatch.fnmatchcase(t, p)', pairs);

  expect(pairs.filter(([glob, path], index) => fnmatcher([glob])(path) !== answers[index])).toEqual([]);
  expect(answers.filter(Boolean).length).toBeGreaterThan(100);
});

test("a pattern finds what Python's re finds", () => {
  const pairs = fc.sample(fc.tuple(PATTERN, OUTPUT), { seed: 1, numRuns: 1500 });
  const answers = askPython('(re.search(p, t, re.I) or [None])[0]', pairs);

  expect(pairs.filter(([one, text], index) => (toRegExp(one).exec(text)?.[0] ?? null) !== answers[index])).toEqual([]);
});

test("failing tests are named from pytest's report", async () => {
  const tests =
    'class TestCart:\n  def test_adds(self): assert 0\ndef test_ok(): pass\ndef test_broken(absent): pass\n';

  const { failedTests } = await runCommand(
    'python3 -m pytest --junitxml=out/py.xml',
    newPlace({ 'test_shop.py': tests }),
    { timeoutSeconds: 60 },
  );

  expect(failedTests).toEqual(['test_shop.TestCart > test_adds', 'test_shop > test_broken']);
});
