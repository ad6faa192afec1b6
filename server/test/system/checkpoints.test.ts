import { chmodSync, existsSync, mkdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { must, TestBoard } from '../support/board.js';
import { Latch } from '../support/latch.js';
import { commit, createRepository, git, GOOD_CHANGE, SHOP } from '../support/repository.js';
import { READY, scene } from '../support/scenes.js';
import { scratchFolder, writeFiles } from '../support/scratch.js';
import { Sluice } from '../support/sluice.js';
import { checkpoint, checkpointsOf, mirrorOf, rollBack, stateOf, workRepositoryOf } from '../support/worktrees.js';

let sluice;
beforeAll(async () => (sluice = await Sluice.start()));
afterAll(() => sluice.remove());

const read = (worktree, path) => readFileSync(join(worktree, path), 'utf8');
const filesIn = (worktree, { ref }) => git(mirrorOf(worktree), 'ls-tree', '-r', '--name-only', ref).split('\n');

async function stopAndRollBack(board, id, number) {
  await must(board.person.steer('stop', id));
  return rollBack(board.person, id, number);
}

describe('after a turn', () => {
  /** Plays one turn in Dev, and holds the agent in the next. */
  async function cardHeldAfter(turn, files = SHOP, before = () => undefined) {
    const latch = await Latch.create();
    const board = await TestBoard.create(sluice, { files, script: [scene('dev', turn, [{ run: latch.command }])] });
    before(board);
    const id = await board.card(READY);
    await latch.reached();
    const [{ path }] = (await sluice.cli('worktree', 'list', board.key, '--json')).json;
    return { board, id, worktree: path };
  }

  test('the files are saved, and no index, lock or ignored file is touched or taken', async () => {
    const files = { ...SHOP, '.sluice/config.yaml': 'copy: [.env]', '.gitignore': 'cache\n' };
    const mess = [
      'mkdir cache && ln -s .. cache/loop && (cd cache && seq 50000 | xargs touch)',
      'echo draft > draft.txt && echo staged > staged.txt && git add staged.txt && git add --force .env',
      'touch "$(git rev-parse --git-path index.lock)"',
    ];
    const { board, id, worktree } = await cardHeldAfter(
      mess.map((run) => ({ run })),
      files,
      ({ repo }) => writeFiles(repo, { '.env': 'KEY=a-long-secret-value\n' }),
    );

    const taken = await checkpointsOf(board.person, id);
    expect(taken).toMatchObject([{ number: 1, runId: `${id}.1`, why: 'turn', uncommitted: 2, omitted: [] }]);
    expect(filesIn(worktree, taken[0]).sort()).toEqual([...Object.keys(files), 'draft.txt', 'staged.txt'].sort());
    expect(git(worktree, 'status', '--short').split('\n')).toEqual(['A  .env', 'A  staged.txt', '?? draft.txt']);
    expect(git(worktree, 'rev-parse', 'HEAD')).toBe(taken[0].commit);
    expect(existsSync(git(worktree, 'rev-parse', '--git-path', 'index.lock'))).toBe(true);
  });

  test('none is taken if nothing has changed', async () => {
    const { board, id, worktree } = await cardHeldAfter([{ write: 'draft.txt', text: 'one' }]);
    writeFiles(worktree, { 'draft.txt': 'one' });

    await must(stopAndRollBack(board, id, 1));
    expect(await checkpointsOf(board.person, id)).toHaveLength(1);
  });

  test('what a stopped run leaves is saved too, and the CLI rolls it back', async () => {
    const { board, id, worktree } = await cardHeldAfter([{ write: 'draft.txt', text: 'one' }]);
    writeFiles(worktree, { 'draft.txt': 'two' });

    const refused = await sluice.cli('card', 'rollback', id, '1');
    expect(refused).toMatchObject({ code: 1, stderr: expect.stringContaining(`sluice card stop ${id}`) });
    await must(board.person.steer('stop', id));
    expect((await sluice.cli('card', 'rollback', id, '1')).stdout).toMatch(/checkpoint 1.*Checkpoint 2 holds/);
    expect(read(worktree, 'draft.txt')).toBe('one');
    expect((await sluice.cli('card', 'checkpoints', id)).stdout).toMatch(/^2 .* after a turn of /m);
  });
});

test('a rollback restores branch and files exactly, keeps ignored files, and can be undone', async () => {
  const board = await TestBoard.create(sluice);
  const { id, worktree } = await board.cardBuilt();
  writeFiles(worktree, { 'src/total.js': 'edited', 'test/all.js': null, '-n *\n"é.txt': 'odd', 'run.sh': 'true' });
  writeFiles(worktree, { 'package.json': null, 'package.json/inside': 'a folder now' });
  rmSync(join(worktree, 'fitness'), { recursive: true });
  symlinkSync('nowhere', join(worktree, 'fitness'));
  chmodSync(join(worktree, 'run.sh'), 0o755);
  const early = stateOf(worktree);
  const { number } = await checkpoint(board, id);
  expect(stateOf(worktree)).toEqual(early);

  commit(worktree, { 'later.txt': 'committed', '.gitignore': 'build\n' });
  writeFiles(worktree, { 'deep/stray.txt': 'untracked', 'build/out.js': 'ignored', 'run.sh': null });
  chmodSync(join(worktree, 'deep'), 0o555);
  const late = stateOf(worktree);
  await must(stopAndRollBack(board, id, number));
  const { 'build/out.js': ignored, ...files } = stateOf(worktree).files;
  expect({ ...stateOf(worktree), files }).toEqual(early);
  expect(ignored).toContain('ignored');

  rmSync(join(worktree, 'build'), { recursive: true });
  await must(rollBack(board.person, id, number + 1));
  expect(stateOf(worktree)).toEqual(late);
  expect((await board.person.history(id)).filter(({ type }) => type === 'rolled_back')).toHaveLength(2);
});

test('a merge with a conflict comes back as one', async () => {
  const board = await TestBoard.create(sluice);
  const { id, worktree } = await board.cardBuilt({ 'src/total.js': 'ours\n', 'package.json': 'ours\n' });
  const base = commit(board.repo, { 'src/total.js': 'theirs\n', 'package.json': 'theirs\n', 'NEWS.md': 'News.' });
  await must(board.person.steer('stop', id));
  await must(board.builder.claim(id));
  writeFiles(worktree, { 'package.json': 'resolved\n', 'NEWS.md': null });
  const conflicted = stateOf(worktree);
  const { number } = await checkpoint(board, id);
  git(worktree, 'reset', '--hard');

  await must(stopAndRollBack(board, id, number));
  expect(stateOf(worktree)).toEqual(conflicted);
  expect(git(worktree, 'rev-parse', 'MERGE_HEAD')).toBe(base);
  expect(git(worktree, 'status', '--short')).toContain('UU src/total.js');
});

test("a checkpoint outlives the work repository's refs and objects, and a half-done rebase", async () => {
  const board = await TestBoard.create(sluice);
  const { id, worktree } = await board.cardBuilt();
  writeFiles(worktree, { 'draft.txt': 'Unsaved.' });
  const before = stateOf(worktree);
  const { number } = await checkpoint(board, id);

  git(worktree, 'clean', '--force');
  git(worktree, 'reset', '--hard', 'main');
  git(worktree, 'update-ref', '-d', `refs/heads/sluice/${id}`);
  git(worktree, 'reflog', 'expire', '--expire=now', '--all');
  git(worktree, 'prune');
  await must(stopAndRollBack(board, id, number));
  expect(stateOf(worktree)).toEqual(before);

  expect(() => git(worktree, 'rebase', '--exec', 'false', 'main')).toThrow();
  await must(rollBack(board.person, id, number));
  expect(stateOf(worktree)).toEqual(before);
  expect(git(worktree, 'status')).not.toContain('rebase');
});

describe('a rollback opens no gate', () => {
  test('it is for admins and members of the board', async () => {
    const [board, other] = [await TestBoard.create(sluice), await TestBoard.create(sluice)];
    const { id } = await board.cardBuilt();
    await checkpoint(board, id);
    expect((await rollBack(board.person, id, 1)).error.message).toContain('sluice card stop');
    await must(board.person.steer('stop', id));

    for (const client of [board.builder, await board.client('viewer'), await board.client('ci'), other.person])
      expect((await rollBack(client, id, 1)).error.code).toBe('forbidden');
    expect((await checkpointsOf(other.person, id)).error.code).toBe('forbidden');
    expect((await rollBack(board.person, id, 9)).error.code).toBe('not_found');
  });

  test('a card that has left Dev is sent back first, and whoever rolled it back may not review it', async () => {
    const board = await TestBoard.create(sluice);
    const { id } = await board.cardBuilt();
    await checkpoint(board, id);
    await must(board.builder.move(id, 'review'));
    expect(await rollBack(board.person, id, 1)).toBeRefusedBy('transition');
    await must(board.person.move(id, 'blocked', { reason: 'A way round?' }));
    expect(await rollBack(board.person, id, 1)).toBeRefusedBy('transition');

    await must(board.person.move(id, 'dev', { reason: 'To roll back.' }));
    await must(rollBack(board.person, id, 1));
    await must(board.person.move(id, 'review'));
    expect(await board.person.claim(id)).toBeRefusedBy('review');
  });

  test('a branch that goes back behind its base has to take it in again', async () => {
    const board = await TestBoard.create(sluice);
    const { id, worktree } = await board.cardBuilt();
    commit(board.repo, { 'NEWS.md': 'News.' });
    await checkpoint(board, id);
    await must(stopAndRollBack(board, id, 1));

    expect(existsSync(join(worktree, 'NEWS.md'))).toBe(false);
    expect(await board.person.move(id, 'review')).toBeRefusedBy('committed', 'failed');
    await must(board.builder.claim(id));
    expect(await board.builder.move(id, 'review')).toMatchObject({ outcome: 'moved' });
  });
});

test('a rollback that could not be undone is refused', async () => {
  const board = await TestBoard.create(sluice);
  const { id, worktree } = await board.cardBuilt();
  await checkpoint(board, id);
  mkdirSync(join(worktree, 'vendored'));
  createRepository(join(worktree, 'vendored'));

  expect((await stopAndRollBack(board, id, 1)).error.message).toContain('vendored/ (a repository of its own)');
  expect(existsSync(join(worktree, 'vendored/package.json'))).toBe(true);
});

test.each([
  ['a file', { 'data.db': 'old' }, { 'data.db': 'precious' }],
  ['a file in an ignored folder', { 'data/a.db': 'old' }, { 'data/a.db': 'precious' }],
  ['a folder where a file was', { data: 'old' }, { 'data/deep/a.db': 'precious' }],
  ['a file where a folder was', { 'data/deep/a.db': 'old' }, { data: 'precious' }],
])('a rollback does not write over %s that is ignored by now', async (_, early, late) => {
  const board = await TestBoard.create(sluice);
  const { id, worktree } = await board.cardBuilt();
  writeFiles(worktree, early);
  await checkpoint(board, id);
  git(worktree, 'clean', '-d', '--force');
  writeFiles(worktree, { ...late, '.gitignore': 'data*\n', 'data.other': 'not in the way' });

  const [path] = Object.keys(late);
  expect((await stopAndRollBack(board, id, 1)).error.message).toContain(`hold ${path} (ignored, and in the way)`);
  expect(read(worktree, path)).toBe('precious');
  rmSync(join(worktree, path));
  await must(rollBack(board.person, id, 1));
  expect(read(worktree, 'data.other')).toBe('not in the way');
});

test('a rollback does not write over an edit that git was told to overlook', async () => {
  const board = await TestBoard.create(sluice);
  const { id, worktree } = await board.cardBuilt();
  await checkpoint(board, id);
  git(worktree, 'update-index', '--assume-unchanged', 'src/total.js');
  writeFiles(worktree, { 'src/total.js': 'precious' });

  expect((await stopAndRollBack(board, id, 1)).error.message).toContain('src/total.js (marked');
  expect(read(worktree, 'src/total.js')).toBe('precious');
});

test('only the last hundred are kept', async () => {
  const board = await TestBoard.create(sluice);
  const { id, worktree } = await board.cardBuilt();
  const first = await checkpoint(board, id);
  const columns = '"cardId", why, commit, files, uncommitted, fingerprint';
  await sluice.sql(
    `INSERT INTO "Checkpoint" (number, ${columns})
      SELECT generate_series(2, 100), ${columns} FROM "Checkpoint" WHERE "cardId" = $1`,
    [id],
  );
  writeFiles(worktree, { 'draft.txt': 'Unsaved.' });

  await must(stopAndRollBack(board, id, 2));
  const numbers = (await checkpointsOf(board.person, id)).map(({ number }) => number);
  expect([numbers.length, numbers[0]]).toEqual([100, 2]);
  expect(git(mirrorOf(worktree), 'for-each-ref', first.ref)).toBe('');
});

describe('a server that is killed while git writes the files', () => {
  /** Kills the server, and git with it, when a file called `held` is next checked out. */
  async function killDuring(worktree, step) {
    const [latch, work] = [await Latch.create(), workRepositoryOf(worktree)];
    const filter = join(scratchFolder(work), 'filter.sh');
    writeFiles(join(filter, '..'), { 'filter.sh': `${latch.command}\nkill -9 $PPID` });
    writeFiles(work, { 'info/attributes': 'held filter=hold\n' });
    git(work, 'config', 'filter.hold.smudge', `exec sh ${filter}`);
    const cut = step().catch(() => 'cut');
    await latch.reached();
    await sluice.stop('SIGKILL');
    rmSync(join(work, 'info/attributes'));
    latch.open();
    await latch.deserted();
    expect(await cut).toBe('cut');
    await sluice.up();
  }

  test('finishes the rollback, and keeps what was there before', async () => {
    const board = await TestBoard.create(sluice);
    const { id, worktree } = await board.cardBuilt({ ...GOOD_CHANGE, held: 'early', added: 'early', zed: 'early' });
    const early = stateOf(worktree);
    await checkpoint(board, id);
    commit(worktree, { held: 'late', added: 'late', zed: 'late' });
    writeFiles(worktree, { 'draft.txt': 'Unsaved.' });
    const late = stateOf(worktree);

    await killDuring(worktree, () => stopAndRollBack(board, id, 1));
    await must(sluice.owner.claim(id));
    expect(stateOf(worktree)).toEqual(early);
    await must(sluice.owner.steer('stop', id));
    await must(rollBack(sluice.owner, id, 2));
    expect(stateOf(worktree)).toEqual(late);
  });

  test('merges the base again, around the uncommitted files', async () => {
    const board = await TestBoard.create(sluice);
    const { id, worktree } = await board.cardBuilt();
    writeFiles(worktree, { 'draft.txt': 'Unsaved.' });
    commit(board.repo, { added: 'base', held: 'base', zed: 'base' });
    await must(board.person.steer('stop', id));

    await killDuring(worktree, () => sluice.owner.claim(id));
    await must(sluice.owner.claim(id));
    expect(git(worktree, 'status', '--short')).toBe('?? draft.txt');
    expect(read(worktree, 'zed')).toBe('base');
  });

  test('makes a half-made worktree again', async () => {
    const board = await TestBoard.create(sluice, { files: { ...SHOP, added: '', held: '', zed: '' } });
    const { worktree: neighbour } = await board.cardInDev();
    const id = await board.card();

    await killDuring(neighbour, () => sluice.owner.claim(id));
    const { worktree } = await must(sluice.owner.claim(id));
    expect(stateOf(worktree).files).toEqual(stateOf(neighbour).files);
    expect(git(worktree, 'status', '--short')).toBe('');
  });
});
