import { fnmatcher } from '../../src/fitness/patterns/fnmatch.js';
import { readPattern, toRegExp } from '../../src/fitness/patterns/python-regex.js';
import { search } from '../../src/fitness/patterns/search.js';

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
