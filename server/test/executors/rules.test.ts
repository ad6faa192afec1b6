import { bubblewrapOptions } from '../../src/infra/executors/sandbox/bubblewrap.js';
import { expanded } from '../../src/infra/executors/sandbox/paths.js';
import { inOrder, ruleAt, withoutRedirected, type Right, type Rule } from '../../src/infra/executors/sandbox/rules.js';
import { seatbeltProfile } from '../../src/infra/executors/sandbox/seatbelt.js';

const rule = (right: Right, path: string, more: Partial<Rule> = {}): Rule => ({
  right,
  path,
  isFolder: true,
  links: [],
  ...more,
});

test('the deepest rule holds, and of two for one path the later, however they were listed', () => {
  const ordered = inOrder([
    rule('write', '/home/me/data/tree'),
    rule('hide', '/home/me/data'),
    rule('private', '/home/me'),
    rule('read', '/home/me'),
  ]);
  const paths = ['/home/me/database', '/home/me/data/key', '/home/me/data/tree/a', '/home/you'];

  expect(paths.map((path) => ruleAt(path, ordered)?.right)).toEqual(['read', 'hide', 'write', undefined]);
});

test('the folders above a guarded path get mounts, so that none can be renamed', () => {
  const options = bubblewrapOptions([rule('read', '/state/a/b/hooks'), rule('write', '/state')], '/state').join(' ');

  expect(options).toContain(
    '--bind /state /state --bind /state/a /state/a --bind /state/a/b /state/a/b --ro-bind-try /state/a/b/hooks',
  );
});

test.each([
  ['read', '/home/me/dotfiles/settings.json', true],
  ['write', '/home/me/dotfiles/settings.json', false],
  ['read', '/home/me/.ssh/id', false],
  ['read', '/home/me', false],
] as const)('a link in a writable folder, to %s %s, is followed: %s', (right, path, isFollowed) => {
  const linked = rule(right, path, { links: [{ path: '/home/me/.agent/settings.json', target: path }] });
  const others = [rule('private', '/home/me'), rule('hide', '/home/me/.ssh'), rule('write', '/home/me/.agent')];

  expect(withoutRedirected([...others, linked]).includes(linked)).toBe(isFollowed);
});

test('a path is skipped if its variable is unset, empty or relative', () => {
  const env = { SET: '/set/', EMPTY: '', RELATIVE: 'here' };
  const paths = ['$SET', '$SET/a', '$UNSET/a', '$EMPTY/a', '$RELATIVE/a', 'a', '~other/a', '/a/$SET'];

  expect(expanded(paths, env)).toEqual(['/set', '/set/a', '/a/$SET']);
});

describe('the Seatbelt profile', () => {
  const READ = 'file-read-data file-read-xattr';

  test('denies all files first, and then gives outer paths before inner ones', () => {
    const lines = seatbeltProfile([
      rule('read', '/data/work.git/config', { isFolder: false }),
      rule('write', '/data/work.git'),
      rule('hide', '/data'),
    ]).split('\n');

    expect(lines.filter((line) => /^\((allow|deny) file-/.test(line) && !line.includes('/dev'))).toEqual([
      `(deny ${READ} file-write*)`,
      `(deny ${READ} file-write* (subpath "/data"))`,
      `(allow ${READ} file-write* (subpath "/data/work.git"))`,
      '(deny file-write-unlink (literal "/data/work.git"))',
      `(allow ${READ} (literal "/data/work.git/config"))`,
      '(deny file-write* (literal "/data/work.git/config"))',
    ]);
  });

  test.each(['/My Files/é', '/a"b', '/ends\\', '/a\\"b', '/x")) (allow default) ;', '/two\nlines'])(
    'keeps %j as one string',
    (path) => {
      const STRING = /"((?:[^"\\]|\\.)*)"/gs;
      const [profile, plain] = [seatbeltProfile([rule('write', path)]), seatbeltProfile([rule('write', '/plain')])];

      expect(profile.replace(STRING, '""')).toBe(plain.replace(STRING, '""'));
      expect([...profile.matchAll(STRING)].at(-1)?.[1]?.replace(/\\(.)/gs, '$1')).toBe(path);
    },
  );
});
