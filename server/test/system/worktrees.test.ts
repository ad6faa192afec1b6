import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { symlinkSync, truncateSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { must, TestBoard } from '../support/board.js';
import { cardInDone, land } from '../support/delivery.js';
import { Latch } from '../support/latch.js';
import { commit, createRepository, git, SHOP } from '../support/repository.js';
import { DEFAULT_WORKFLOW } from '../support/sample.js';
import { scratchFolder, writeFiles } from '../support/scratch.js';
import { Sluice } from '../support/sluice.js';
import { checkpointsOf, mirrorOf, reclaim, stateOf, stopAndReclaim, workRepositoryOf } from '../support/worktrees.js';

let sluice;
beforeAll(async () => (sluice = await Sluice.start()));
afterAll(() => sluice.remove());

const list = async ({ key }) => (await sluice.cli('worktree', 'list', key, '--json')).json;

async function claimAgain(board, id) {
  await must(board.person.steer('stop', id));
  return must(board.builder.claim(id));
}

describe('a reclaimed worktree', () => {
  test('leaves its unsaved work in a ref that the card shows, and the next holder gets it back', async () => {
    const board = await TestBoard.create(sluice);
    const { id, worktree, commit: tip } = await board.cardBuilt();
    writeFiles(worktree, { 'src/total.js': 'Edited.', 'draft.txt': 'Unsaved.' });
    const [before, { gates }] = [stateOf(worktree), await board.person.get(id)];

    const { savedWork } = await stopAndReclaim(board, id);
    expect(existsSync(worktree)).toBe(false);
    expect(git(mirrorOf(worktree), 'show', `${savedWork}:draft.txt`)).toBe('Unsaved.');
    expect(git(workRepositoryOf(worktree), 'rev-parse', `sluice/${id}`)).toBe(tip);
    expect((await sluice.cli('card', 'show', id, '--json')).json).toMatchObject({ savedWork, gates });
    expect(await board.person.move(id, 'review')).toBeRefusedBy('committed', 'failed');

    commit(board.repo, { 'NEWS.md': 'News.' });
    await must(board.builder.claim(id));
    expect(stateOf(worktree).files).toEqual({ ...before.files, 'NEWS.md': '0 News.' });
    expect((await sluice.cli('card', 'show', id, '--json')).json.savedWork).toBeNull();
  });

  test('does not keep its card from being checked, approved, finished and sent back', async () => {
    const workflowYaml = DEFAULT_WORKFLOW.replace('name: Done', 'name: Done\n    needs_approval: true');
    const board = await TestBoard.create(sluice, { workflowYaml });
    const built = await board.cardBuilt();
    await stopAndReclaim(board, built.id);
    expect(await board.person.move(built.id, 'review')).toMatchObject({ outcome: 'moved' });

    const { id, worktree, commit: tip } = await board.cardReviewed();
    expect(await stopAndReclaim(board, id)).toMatchObject({ savedWork: null, keptBecause: null });
    expect(await board.person.move(id, 'done')).toBeRefusedBy('approval');
    await must(board.person.steer('approve', id));
    await must(board.person.move(id, 'done'));
    expect((await board.person.get(id)).delivery).toEqual({ state: 'ready', commit: tip });

    await must(board.person.move(id, 'dev', { reason: 'One more thing.' }));
    await must(board.builder.claim(id));
    expect(git(worktree, 'rev-parse', 'HEAD')).toBe(tip);
  });

  test('keeps a commit that its branch gained meanwhile', async () => {
    const board = await TestBoard.create(sluice);
    const { id, worktree } = await board.cardBuilt();
    writeFiles(worktree, { 'draft.txt': 'Unsaved.' });
    await stopAndReclaim(board, id);
    const clone = scratchFolder(sluice.folder);
    git(clone, 'clone', '--branch', `sluice/${id}`, workRepositoryOf(worktree), '.');
    const pushed = commit(clone, { 'by-hand.txt': '' });
    git(clone, 'push');

    await must(board.builder.claim(id));
    expect(git(worktree, 'rev-parse', 'HEAD')).toBe(pushed);
    expect(git(worktree, 'status', '--short')).toBe('A  draft.txt');
  });

  test('gives back a file that was staged in spite of an ignore rule, and it still counts as uncommitted', async () => {
    const board = await TestBoard.create(sluice, { files: { ...SHOP, '.gitignore': '*.log\n' } });
    const { id, worktree } = await board.cardBuilt();
    writeFiles(worktree, { 'fixture.log': 'Unsaved.' });
    git(worktree, 'add', '--force', 'fixture.log');
    await stopAndReclaim(board, id);

    await must(board.builder.claim(id));
    expect(await board.builder.move(id, 'review')).toBeRefusedBy('committed', 'failed');
    expect(git(worktree, 'status', '--short')).toBe('A  fixture.log');
  });

  test('takes its read-only folders with it, and nothing that its links lead to', async () => {
    const board = await TestBoard.create(sluice, { files: { ...SHOP, '.gitignore': 'cache\n' } });
    const { id, worktree } = await board.cardBuilt();
    const outside = scratchFolder(sluice.folder);
    writeFiles(outside, { 'precious.txt': '' });
    writeFiles(worktree, { 'cache/module/file': '' });
    symlinkSync(outside, join(worktree, 'cache/module/link'));
    symlinkSync('..', join(worktree, 'cache/loop'));
    for (const folder of [outside, join(worktree, 'cache/module'), worktree]) chmodSync(folder, 0o555);

    expect(await stopAndReclaim(board, id)).toMatchObject({ keptBecause: null });
    expect(readdirSync(join(worktree, '../../trash'))).toEqual([]);
    expect([readdirSync(outside), statSync(outside).mode & 0o777]).toEqual([['precious.txt'], 0o555]);
    chmodSync(outside, 0o755);
  });
});

describe('a worktree stays, and says why', () => {
  const nest = (worktree) => createRepository(scratchFolder(worktree));
  const grow = (worktree) => {
    writeFiles(worktree, { 'dump.bin': '' });
    truncateSync(join(worktree, 'dump.bin'), 101 * 1024 * 1024);
  };

  test.each([
    ['a repository of its own', nest],
    ['a submodule that the card moved', (worktree) => nest(worktree) && commit(worktree)],
    ['dump.bin (past the limit of 100 MB)', grow],
    ['package.json (marked', (worktree) => git(worktree, 'update-index', '--skip-worktree', 'package.json')],
    ['a detached HEAD', (worktree) => git(worktree, 'checkout', '--detach')],
  ])('for %s', async (why, arrange) => {
    const board = await TestBoard.create(sluice);
    const { id, worktree } = await board.cardBuilt();
    arrange(worktree);

    expect((await stopAndReclaim(board, id)).keptBecause).toContain(why);
    expect(await list(board)).toMatchObject([{ path: worktree, keptBecause: expect.stringContaining(why) }]);
  });

  test('for a submodule with changes, and not for a clean one', async () => {
    const board = await TestBoard.create(sluice);
    git(board.repo, '-c', 'protocol.file.allow=always', 'submodule', 'add', nest(sluice.folder), 'lib');
    commit(board.repo);
    const { id, worktree } = await board.cardBuilt();
    expect(await stopAndReclaim(board, id)).toMatchObject({ keptBecause: null });

    await must(board.builder.claim(id));
    writeFiles(worktree, { 'lib/draft.txt': 'Unsaved.' });
    expect((await stopAndReclaim(board, id)).keptBecause).toContain('lib (a submodule with changes)');
  });

  test('while it is claimed, or a process is in it', async () => {
    const board = await TestBoard.create(sluice);
    const { id, worktree } = await board.cardBuilt();
    const refused = await sluice.cli('worktree', 'reclaim', id);
    expect(refused).toMatchObject({ code: 1, stdout: expect.stringContaining(`sluice card stop ${id}`) });

    const visitor = spawn('cat', { cwd: join(worktree, 'src') });
    expect((await stopAndReclaim(board, id)).keptBecause).toContain(`cat (process ${visitor.pid})`);
    visitor.stdin.end();
    await once(visitor, 'exit');
    for (const client of [board.builder, await board.client('viewer'), (await TestBoard.create(sluice)).person])
      expect((await reclaim(client, id)).error.code).toBe('forbidden');
    expect(await sluice.cli('worktree', 'reclaim', id)).toMatchObject({ code: 0, stdout: `${id}: reclaimed.\n` });
  });
});

describe('the next holder gets a usable worktree, with the uncommitted files', () => {
  const gitFolderOf = ({ id, worktree }) => join(workRepositoryOf(worktree), 'worktrees', id);
  const leaveLocks = ({ id, worktree }) => {
    const own = [`worktrees/${id}/index`, `worktrees/${id}/HEAD`, `refs/heads/sluice/${id}`];
    for (const name of [...own, 'refs/heads/main', 'packed-refs'])
      writeFileSync(join(workRepositoryOf(worktree), `${name}.lock`), '');
    writeFileSync(join(mirrorOf(worktree), 'refs/heads/main.lock'), '');
  };

  test.each([
    ['the locks of a killed git', leaveLocks],
    ['losing its entry in the repository', (card) => rmSync(gitFolderOf(card), { recursive: true })],
    ['losing its branch', ({ id, worktree }) => git(worktree, 'update-ref', '-d', `refs/heads/sluice/${id}`)],
    ['being half removed', ({ worktree }) => writeFiles(worktree, { '.git': null, 'package.json': null })],
  ])('after %s', async (_, damage) => {
    const board = await TestBoard.create(sluice);
    const card = await board.cardInDev();
    writeFiles(card.worktree, { 'src/total.js': 'Edited.', 'draft.txt': 'Unsaved.' });
    const { files } = stateOf(card.worktree);
    damage(card);
    commit(board.repo, { 'NEWS.md': 'News.' });

    await claimAgain(board, card.id);
    expect(stateOf(card.worktree).files).toEqual({ ...files, 'NEWS.md': '0 News.' });
    commit(card.worktree);
    expect(git(card.worktree, 'diff', '--name-only', 'main')).toBe('draft.txt\nsrc/total.js');
  });

  test('but the lock of a git that is still at work is left alone', async () => {
    const [board, latch] = [await TestBoard.create(sluice), await Latch.create()];
    const card = await board.cardBuilt();
    writeFiles(card.worktree, { 'src/total.js': 'Edited.' });
    const env = { PATH: process.env.PATH, GIT_EDITOR: latch.command };
    const committing = spawn('git', ['commit', '--all', '--edit', '-m', 'Slowly'], { cwd: card.worktree, env });
    await latch.reached();

    await claimAgain(board, card.id);
    expect(existsSync(join(gitFolderOf(card), 'index.lock'))).toBe(true);
    latch.open();
    expect(await once(committing, 'exit')).toEqual([0, null]);
  });
});

test('a folder that was made early is no worktree, and is filled in place', async () => {
  const board = await TestBoard.create(sluice);
  const { worktree: neighbour } = await board.cardInDev();
  const id = await board.cardInTodo();
  await must(board.person.move(id, 'dev'));
  const { gates } = await board.person.get(id);
  const folder = join(neighbour, '..', id);
  mkdirSync(folder);
  const { ino } = statSync(folder);
  expect((await board.person.get(id)).gates).toEqual(gates);

  await must(board.builder.claim(id));
  expect(statSync(folder).ino).toBe(ino);
  expect(readFileSync(join(folder, 'package.json'), 'utf8')).toBe(SHOP['package.json']);
});

test('the base branch may be called sluice', async () => {
  const repo = createRepository(scratchFolder(sluice.folder));
  git(repo, 'branch', '--move', 'sluice');
  const board = await TestBoard.create(sluice, { repo });
  const { id, worktree } = await board.cardInReview();

  expect(git(worktree, 'branch', '--show-current')).toBe(`sluice-${id}`);
});

test('the sweep after a crash takes what is past its retention and saves its work, and the list says when the rest goes', async () => {
  const board = await TestBoard.create(sluice);
  const [done, idle, held] = [await board.cardReviewed(), await board.cardBuilt(), await board.cardBuilt()];
  await must(board.reviewer.move(done.id, 'done'));
  await must(board.person.steer('stop', idle.id));
  writeFiles(held.worktree, { 'big.txt': 'x'.repeat(3_000_000) });

  const listed = await list(board);
  const days = listed.map(({ idleSince, goesAt }) => goesAt && (Date.parse(goesAt) - Date.parse(idleSince)) / 864e5);
  expect(days).toEqual([7, 30, null]);
  expect(listed[2].bytes).toBeGreaterThan(3_000_000);
  expect((await sluice.cli('board', 'set', board.key, 'worktrees.finished_days=-1')).code).toBe(1);
  expect((await sluice.cli('board', 'set', board.key, 'worktrees.finished_days=0')).code).toBe(0);

  writeFiles(done.worktree, { 'src/total.js': 'Edited.', 'draft.txt': 'Unsaved.' });
  await sluice.stop('SIGKILL');
  await sluice.up();
  await sluice.until(done.id, ({ history }) => history.at(-1).text.startsWith('Sluice reclaimed the worktree'));
  const { savedWork } = (await sluice.cli('card', 'show', done.id, '--json')).json;
  const saved = (path) => git(mirrorOf(done.worktree), 'show', `${savedWork}:${path}`);
  expect(['src/total.js', 'draft.txt'].map(saved)).toEqual(['Edited.', 'Unsaved.']);
  await must(reclaim(sluice.owner, board.key));
  expect((await list(board)).map(({ cardId }) => cardId)).toEqual([idle.id, held.id]);
});

test("the mirror drops a finished card's refs after an hour, but for unsaved work, and a listing brings them back", async () => {
  const board = await TestBoard.create(sluice);
  const [open, unsaved, landed] = [await board.cardInReview(), await board.cardInReview(), await cardInDone(board)];
  writeFiles(unsaved.worktree, { 'draft.txt': 'Unsaved.' });
  await must(reclaim(board.person, unsaved.id));
  await must(board.person.steer('archive', unsaved.id));
  await land(board, landed.id);
  await must(reclaim(board.person, landed.id));
  const mirror = mirrorOf(open.worktree);
  const refsOf = ({ id }) => git(mirror, 'for-each-ref', `refs/**/${id}`, `refs/*/${id}/*`);
  const before = [open, unsaved, landed].map(refsOf);

  await sluice.stop();
  for (const { id } of [open, unsaved, landed]) utimesSync(join(mirror, 'brought', id), 0, 0);
  await sluice.up();
  while (existsSync(join(mirror, 'brought', landed.id))) await sluice.owner.history(open.id);

  expect(before).not.toContain('');
  expect([open, unsaved, landed].map(refsOf)).toEqual([before[0], before[1], '']);
  await checkpointsOf(sluice.owner, landed.id);
  expect(refsOf(landed)).toBe(before[2]);
});
