import { execFileSync } from 'node:child_process';
import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { must, TestBoard } from '../support/board.js';
import { writeFiles } from '../support/scratch.js';
import { ordinaryUser, Sluice } from '../support/sluice.js';
import { checkpointsOf, stopAndReclaim } from '../support/worktrees.js';

const sluice = new Sluice();

// Root can read any file.
const user = ordinaryUser();
const unlessRoot = user || process.getuid() !== 0 ? test : test.skip;

beforeAll(async () => {
  if (user) {
    sluice.user = user;
    writeFiles(sluice.folder, { gitconfig: '[safe]\ndirectory = *' });
    sluice.env.GIT_CONFIG_GLOBAL = join(sluice.folder, 'gitconfig');
    execFileSync('chown', ['-R', '65534:65534', sluice.folder]);
  }
  await sluice.up();
});
afterAll(() => sluice.remove());

unlessRoot('a file that cannot be read is left out of a checkpoint, by name, and keeps its worktree', async () => {
  const board = await TestBoard.create(sluice);
  const id = await board.card();
  const { worktree } = await must(board.builder.claim(id));
  writeFiles(worktree, { 'draft.txt': 'Unsaved.', locked: '' });
  chmodSync(join(worktree, 'locked'), 0);

  expect((await stopAndReclaim(board, id)).keptBecause).toContain('locked (not readable)');
  expect(await checkpointsOf(board.person, id)).toMatchObject([{ uncommitted: 2, omitted: ['locked (not readable)'] }]);
});
