import { existsSync, readFileSync, rmSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { surveyCheckouts } from '../../src/infra/git/own-checkout.js';
import { must, TestBoard } from '../support/board.js';
import { deliver, deliveryOnce, hasLanded, land } from '../support/delivery.js';
import { featureInDone, setHook, trailersOn } from '../support/landing.js';
import { commit, createRepository, git, SHOP } from '../support/repository.js';
import { scratchFolder, writeFiles } from '../support/scratch.js';
import { Sluice } from '../support/sluice.js';

let sluice;
beforeAll(async () => {
  sluice = await Sluice.start();
});
afterAll(() => sluice.remove());

const read = (folder, path) => readFileSync(join(folder, path), 'utf8');
const waitOf = async (board, id) => {
  await must(deliver(board.person, id));
  return (await deliveryOnce(board.person, id, (card) => card.attention)).attention.message;
};

test('a clean checkout is fast-forwarded, files included; untracked files stay, and no hook among its files runs', async () => {
  const repo = join(scratchFolder(sluice.folder), '我的 shop');
  const ran = join(sluice.folder, 'ran');
  setHook(join(repo, 'scripts'), 'post-index-change', `touch ${ran}`);
  createRepository(repo);
  const board = await TestBoard.create(sluice, { repo: pathToFileURL(repo).href });
  const card = await featureInDone(board, 'a');
  writeFiles(repo, { 'src/notes.txt': 'mine' });
  git(repo, 'config', 'core.hooksPath', 'scripts/hooks');

  await land(board, card.id);

  expect(existsSync(ran)).toBe(false);
  expect(read(repo, 'src/a.js')).toBe('export const a = 1;\n');
  expect(git(repo, 'status', '--porcelain')).toBe('?? src/notes.txt');
});

test('a commit that is made in the checkout during the push keeps its files, and the card lands on top', async () => {
  const board = await TestBoard.create(sluice);
  const card = await featureInDone(board, 'a');
  const own = 'env -i PATH="$PATH" git -c user.name=Test -c user.email=test@example.invalid';
  const commits = `rm "$0"; cd ..; echo mine >mine.txt; ${own} add mine.txt; ${own} commit --message Mine`;
  setHook(join(board.repo, '.git'), 'pre-receive', commits);

  await land(board, card.id);

  expect(git(board.repo, 'log', '-1', '--format=%s', 'main^')).toBe('Mine');
  expect(read(board.repo, 'mine.txt')).toBe('mine\n');
  expect(git(board.repo, 'status', '--porcelain')).toBe('');
});

test('local edits are never touched: the card says why it waits, and lands on top of them once they are committed', async () => {
  const board = await TestBoard.create(sluice);
  const card = await featureInDone(board, 'a');
  const edit = { 'src/total.js': `${SHOP['src/total.js']}// mine\n` };
  writeFiles(board.repo, edit);

  expect(await waitOf(board, card.id)).toContain(`checked out in ${board.repo}, with local edits to src/total.js.`);
  expect(git(board.repo, 'status', '--porcelain')).toBe('M src/total.js');
  expect(trailersOn(board.repo)).toEqual([]);

  const own = commit(board.repo);
  expect((await deliveryOnce(board.person, card.id, hasLanded)).landing.onto).toBe(own);
  expect(read(board.repo, 'src/total.js')).toBe(edit['src/total.js']);
});

test('a card that would overwrite an ignored file waits, and lets the next card pass', async () => {
  const board = await TestBoard.create(sluice);
  const [held, next] = [await featureInDone(board, 'a', { 'local.json': '{}' }), await featureInDone(board, 'b')];
  writeFiles(board.repo, { '.git/info/exclude': 'local.json', 'local.json': 'mine' });

  expect(await waitOf(board, held.id)).toContain('would overwrite local.json');
  await land(board, next.id);

  expect(read(board.repo, 'local.json')).toBe('mine');
  expect(trailersOn(board.repo)).toEqual([next.id]);
});

test('the base is checked out in another worktree: that one is named while it has edits, and then brought forward', async () => {
  const board = await TestBoard.create(sluice);
  const card = await featureInDone(board, 'a');
  const other = scratchFolder(sluice.folder);
  git(board.repo, 'switch', '--create', 'mine');
  git(board.repo, 'worktree', 'add', other, 'main');
  writeFiles(board.repo, { 'package.json': 'mine' });
  writeFiles(other, { 'package.json': 'theirs' });

  expect(await waitOf(board, card.id)).toContain(`main is checked out in ${other}`);
  git(other, 'checkout', '.');
  await must(board.person.steer('retry', card.id));
  await deliveryOnce(board.person, card.id, hasLanded);

  expect(read(other, 'src/a.js')).toContain('a = 1');
  expect(git(other, 'status', '--porcelain')).toBe('');
  expect(git(board.repo, 'status', '--porcelain')).toBe('M package.json');
});

test('a push that wrote the files and did not move the branch is finished', async () => {
  const board = await TestBoard.create(sluice);
  const card = await featureInDone(board, 'a');
  setHook(join(board.repo, '.git'), 'reference-transaction', 'rm "$0"; exit 1');

  const { history } = await land(board, card.id);

  expect(history.map(({ text }) => text)).toContainEqual(expect.stringContaining('The push failed'));
  expect(git(board.repo, 'status', '--porcelain')).toBe('');
  expect(trailersOn(board.repo)).toEqual([card.id]);
});

test('an edit that git was told to overlook is not written over', async () => {
  const board = await TestBoard.create(sluice);
  const card = await featureInDone(board, 'a', { 'src/total.js': `${SHOP['src/total.js']}// theirs\n` });
  git(board.repo, 'update-index', '--assume-unchanged', 'src/total.js');
  writeFiles(board.repo, { 'src/total.js': 'mine' });

  expect(await waitOf(board, card.id)).toMatch(/could not write the card's files[^]*src\/total\.js/);
  expect(read(board.repo, 'src/total.js')).toBe('mine');
});

describe('what is in the way in a checkout', () => {
  const attempt = (repo, ...args) => expect(() => git(repo, ...args)).toThrow();
  const diverge = (repo) => {
    git(repo, 'switch', '--create', 'side');
    commit(repo, { 'package.json': 'side' });
    git(repo, 'switch', 'main');
    commit(repo, { 'package.json': 'main' });
  };
  const surveyAfter = (prepare, files = []) => {
    const repo = createRepository(scratchFolder(sluice.folder), { ...SHOP, '.gitignore': '*.log\nout\n' });
    prepare(repo);
    return surveyCheckouts(repo, 'main', { tree: '1'.repeat(40), files });
  };
  const adds = (path) => ({ path, status: 'added' });
  const deletes = (path) => ({ path, status: 'deleted' });

  test.each([
    ['rebase', (repo) => attempt(repo, 'rebase', 'side')],
    ['merge', (repo) => attempt(repo, 'merge', 'side')],
    ['cherry-pick', (repo) => attempt(repo, 'cherry-pick', 'side')],
    ['bisect', (repo) => [git(repo, 'bisect', 'start'), git(repo, 'switch', '--detach', 'side')]],
  ])('a half-done %s is named as such', async (deed, begin) => {
    const { inTheWay } = await surveyAfter((repo) => [diverge(repo), begin(repo)]);
    expect(inTheWay).toMatch(new RegExp(`^A ${deed} .*is half done`));
  });

  test.each([
    ['a staged file', (repo) => [writeFiles(repo, { new: '' }), git(repo, 'add', 'new')], [], /local edits to new\./],
    [
      'the lock of a killed git',
      (repo) => [writeFiles(repo, { '.git/index.lock': '' }), utimesSync(join(repo, '.git/index.lock'), 0, 0)],
      [],
      /index\.lock is in the way/,
    ],
    ['a deleted file', (repo) => rmSync(join(repo, 'package.json')), [], /local edits to package\.json/],
    [
      'an ignored file where a folder is to be',
      (repo) => writeFiles(repo, { out: '' }),
      [adds('out/a/b')],
      /overwrite out in/,
    ],
    [
      'an ignored file in a folder that is to be a file',
      (repo) => writeFiles(repo, { 'src/debug.log': '' }),
      [deletes('src/total.js'), adds('src')],
      /overwrite src in/,
    ],
  ])('%s', async (_, prepare, files, why) => {
    expect((await surveyAfter(prepare, files)).inTheWay).toMatch(why);
  });

  test.each([
    ['a file that becomes a folder', () => {}, [deletes('package.json'), adds('package.json/a')], 'updateInstead'],
    ['a folder that becomes a file', () => {}, [deletes('src/total.js'), adds('src')], 'updateInstead'],
    ['ignored files beside a new one', (repo) => writeFiles(repo, { 'out/a': '' }), [adds('out/b')], 'updateInstead'],
    [
      'edits on a detached HEAD',
      (repo) => [git(repo, 'switch', '--detach'), writeFiles(repo, { 'package.json': '' })],
      [],
      'refuse',
    ],
  ])('not %s', async (_, prepare, files, rule) => {
    expect(await surveyAfter(prepare, files)).toMatchObject({ rule });
  });
});
