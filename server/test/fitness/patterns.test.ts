import { spawnSync } from 'node:child_process';
import fc from 'fast-check';
import { fnmatcher } from '../../src/fitness/patterns/fnmatch.js';
import { readPattern, toRegExp } from '../../src/fitness/patterns/python-regex.js';
import { search } from '../../src/fitness/patterns/search.js';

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
const withPython = spawnSync('python3', ['-c', 'import sys; assert sys.version_info >= (3, 11)']).status === 0;

describe('a glob', () => {
  test.each([
    ['src/*.ts', 'src/deep/a.ts', true],
    ['src/**/*.ts', 'src/a.ts', false],
    ['*.{ts,js}', 'a.ts', false],
    ['SRC/*', 'src/a', false],
    ['./[!a-c]?', 'dé', true],
  ])('%s on %s is %s', (glob, path, matches) => expect(fnmatcher([glob])(path)).toBe(matches));

  test('with many stars is quick to fail', () => {
    expect(fnmatcher([`${'*a'.repeat(30)}*b`])('a'.repeat(4000))).toBe(false);
  });

  (withPython ? test : test.skip)("agrees with Python's fnmatch", () => {
    const pairs = fc.sample(fc.tuple(GLOB, PATH), { seed: 1, numRuns: 4000 }).filter(([glob]) => !/^\.\//.test(glob));
    const answers = askPython('fnmatch.fnmatchcase(t, p)', pairs);

    expect(pairs.filter(([glob, path], index) => fnmatcher([glob])(path) !== answers[index])).toEqual([]);
    expect(answers.filter(Boolean).length).toBeGreaterThan(100);
  });
});

describe('a pattern', () => {
  test.each([
    [String.raw`(?P<twice>\w+) (?P=twice)`, 'Über über', true],
    ['(?x) 0 \\  errors  # a note', '0 errors', true],
    ['ok$', 'ok\n', true],
    ['ok$', 'ok\n\n', false],
    [String.raw`ok\Z`, 'ok\n', false],
    [String.raw`(?a)^\w$`, 'é', false],
  ])('%s on %j is %s', (pattern, text, matches) => expect(toRegExp(pattern).test(text)).toBe(matches));

  test.each(['(', 'a)', '[]', '[a', '*a', '\\q', 'a\\', 'a(?m)', '(?>a)', '(?-i:a)'])('%s is refused', (pattern) => {
    expect(readPattern(pattern).message).toContain('is not usable');
  });

  (withPython ? test : test.skip)("finds what Python's re finds", () => {
    const pairs = fc.sample(fc.tuple(PATTERN, OUTPUT), { seed: 1, numRuns: 1500 });
    const answers = askPython('(re.search(p, t, re.I) or [None])[0]', pairs);

    expect(pairs.filter(([one, text], index) => (toRegExp(one).exec(text)?.[0] ?? null) !== answers[index])).toEqual(
      [],
    );
  });

  test('that would take years is given up, and meanwhile the process goes on', async () => {
    let ticks = 0;
    const ticker = setInterval(() => ticks++, 10);

    const found = await search(toRegExp('^(a+)+$'), `${'a'.repeat(60)}!`).finally(() => clearInterval(ticker));

    expect(found.message).toBe('the search took more than 5 s');
    expect(ticks).toBeGreaterThan(10);
  });

  test('that is merely slow is still found', async () => {
    expect(await search(toRegExp('^(?:a+)+$|(!)'), `${'a'.repeat(23)}!`)).toEqual(['!', '!']);
  });
});
