import { execFileSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { Diffs } from '../../src/infra/git/diffs.js';
import { Snapshots } from '../../src/infra/git/snapshots.js';
import { parseStatus, STATUS_ARGS } from '../../src/infra/git/status.js';
import { follow, linesOf } from '../../src/protocol/diff.js';
import { holds, textOf } from '../support/fuzz.js';
import { commit, createRepository, git } from '../support/repository.js';
import { scratchFolder, writeFiles } from '../support/scratch.js';

const scratch = scratchFolder();
afterAll(() => rmSync(scratch, { recursive: true }));

const name = textOf([...'a1 \t\n"\\:?#*-商'], 6).filter(Boolean);
const content = textOf(
  [
    'a',
    'b\n',
    'c\n',
    '\n',
    '\r\n',
    '\r',
    '\f',
    '\u2028',
    '-- a\n',
    '++ b\n',
    '@@ -1 +1 @@\n',
    '\\ No\n',
    'diff --git\n',
    '商',
  ],
  30,
);
const files = fc.dictionary(name, content, { minKeys: 1, maxKeys: 12, noNullPrototype: true });

test('whatever files are called and hold, a status, a listing and a read give back what was written', async () => {
  const property = fc.asyncProperty(files, files, async (before, added) => {
    const folder = createRepository(scratchFolder(scratch), before);
    const [first, ...others] = Object.keys(before);
    const edits = { ...added, [first]: null, [`${first}.moved`]: before[first] };
    writeFiles(folder, edits);
    const changed = Object.keys(edits)
      .filter((path) => edits[path] !== before[path])
      .sort();

    const status = parseStatus(execFileSync('git', STATUS_ARGS, { cwd: folder, encoding: 'utf8' }));
    expect(status.uncommitted.sort()).toEqual(changed);

    const head = commit(folder);
    const listed = await new Diffs(join(folder, '.git')).files(status.commit, head);
    expect(listed.flatMap(({ path, oldPath }) => (oldPath === null ? path : [path, oldPath])).sort()).toEqual(changed);
    for (const { path, added: count } of listed.filter(({ old }) => !old))
      expect(count).toBe(linesOf(edits[path]).length);

    const [snapshots, paths] = [new Snapshots(folder), [...others, ...changed]];
    const read = await Promise.all(paths.map((path) => snapshots.read(head, path)));
    expect(read).toEqual(paths.map((path) => ({ ...before, ...edits })[path]));
  });
  await holds(property, 4);
});

test("git's hunks turn one text into the other, and a line that is followed is the same line", async () => {
  const folder = createRepository(scratchFolder(scratch), {});
  const diffs = new Diffs(join(folder, '.git'));
  const property = fc.asyncProperty(content, content, async (before, after) => {
    writeFiles(folder, { before, after });
    const hunks = await diffs.hunks(...git(folder, 'hash-object', '-w', 'before', 'after').split('\n'), 0);

    const [old, now, patched] = [linesOf(before), linesOf(after), linesOf(before)];
    for (const { oldStart, oldLines, lines } of hunks.toReversed())
      patched.splice(oldStart - 1, oldLines, ...lines.filter((line) => line[0] === '+').map((line) => line.slice(1)));
    expect(patched).toEqual(now);
    for (const [index, text] of old.entries()) {
      const { line, isSame } = follow(index + 1, hunks);
      if (isSame) expect(now[line - 1]).toBe(text);
    }
  });
  await holds(property, 20);
});

test('a file past the limit reads as binary, and still differs from another', async () => {
  const ofSize = (bytes, letter = 'a') => Buffer.alloc(bytes, letter);
  const most = 16 * 2 ** 20;
  const sized = { edge: ofSize(most), past: ofSize(most + 1), other: ofSize(most + 1, 'b') };
  const snapshots = new Snapshots(createRepository(scratchFolder(scratch), sized));

  const [edge, past, other] = await Promise.all(Object.keys(sized).map((path) => snapshots.read('main', path)));
  expect([edge.length, past[0], past === other]).toEqual([most, '\0', false]);
});

test('more text than the limit is not read at once', async () => {
  const folder = createRepository(scratchFolder(scratch), { large: Buffer.alloc(16 * 2 ** 20) });
  const snapshots = new Snapshots(folder);

  const reads = Array.from({ length: 17 }, () => snapshots.read('main', 'large'));
  await expect(Promise.all(reads)).rejects.toThrow('more than the limit of 256 MB');
});
