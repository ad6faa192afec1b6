import fc from 'fast-check';
import { readErrand, readPath } from '../../src/protocol/files/errand.js';
import { toEdit, toStore } from '../../src/protocol/files/text-form.js';
import { Refusal } from '../../src/protocol/refusal.js';

const SEEDED = { seed: 9, numRuns: 500 };
const madeOf = (...parts: string[]) => fc.array(fc.constantFrom(...parts)).map((some) => some.join(''));

test('a path that passes has no name that leads up, or into git', () => {
  const typed = madeOf('/', '..', '.', 'a', '.git', '.GIT', '.g\u200cit', '\0', '\\');
  fc.assert(
    fc.property(typed, (text) => {
      const path = readPath(text);
      if (path instanceof Refusal || path === '') return;
      expect(path.split('/').filter((name) => /^(\.{0,2}|\.g\u200c?it)$|\0/i.test(name))).toEqual([]);
    }),
    SEEDED,
  );
});

test.each([
  ['./src//a.js', 'src/a.js'],
  ['src/', 'src'],
  ['.github/.gitignore', '.github/.gitignore'],
  ['..a/b..', '..a/b..'],
])('%s is %s', (typed, path) => expect(readPath(typed)).toBe(path));

test.each([
  [{ do: 'read', path: '/etc/hosts' }, 'not a path in the worktree'],
  [{ do: 'read', path: 'a/'.repeat(101) }, '100 folders deep'],
  [{ do: 'read', path: 'a'.repeat(1001) }, 'longer than 1000'],
  [{ do: 'delete', path: './' }, 'Name a file'],
  [{ do: 'rename', path: 'a', to: 'a/b' }, 'not inside it'],
  [{ do: 'rename', path: 'a', to: 'b/.git' }, "git's own"],
  [{ do: 'list', path: '', skip: -1, first: 1 }, 'Skip 0'],
  [{ do: 'list', path: '', skip: 0, first: 20_001 }, '1 to 20000'],
  [{ do: 'save', path: 'a', text: '\ud800', replaces: '' }, 'surrogate'],
] as const)('errand %# is refused', (errand, why) => {
  expect(readErrand(errand)).toMatchObject({ code: 'invalid', message: expect.stringContaining(why) });
});

test('saving what was read changes no byte', () => {
  const stored = madeOf('\uFEFF', '\r\n', '\n', '\r', 'a');
  fc.assert(
    fc.property(stored, (text) => toStore(toEdit(text), text) === text),
    SEEDED,
  );
});

test('new lines take the form of the file, and mixed ones stay as they are', () => {
  expect(toEdit('\uFEFFa\r\nb')).toBe('a\nb');
  expect(toStore('a\nnew\r\nb', '\uFEFFa\r\nb')).toBe('\uFEFFa\r\nnew\r\nb');
  expect(toEdit('a\r\nb\n')).toBe('a\r\nb\n');
  expect(toStore('a\r\nb\nc\n', 'a\r\nb\n')).toBe('a\r\nb\nc\n');
});
