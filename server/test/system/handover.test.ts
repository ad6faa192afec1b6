import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { must, TestBoard } from '../support/board.js';
import { Latch } from '../support/latch.js';
import { commit, git } from '../support/repository.js';
import { build, DILIGENT, isFinished, move, READY, scene } from '../support/scenes.js';
import { Team } from '../support/team.js';

let team;
beforeAll(async () => {
  team = await Team.start({ SLUICE_WORKER_WAIT: '1' }, { servers: 1, workers: 2 });
});
afterAll(() => team.remove());

const historyOf = async (id) => (await team.owner.history(id)).map(({ text }) => text).join('\n');

test('the cards of a worker that is killed go on from what was saved, on another worker', async () => {
  const latch = await Latch.create();
  const draft = { run: 'test -e test/draft.txt || echo "$PWD" > test/draft.txt' };
  const finish = { if: 'grep -qvF "$PWD" test/draft.txt', steps: [...build(), move('review')] };
  const script = [scene('dev', [draft, finish], [{ run: latch.command }]), ...DILIGENT];
  const id = await (await TestBoard.create(team, { script })).card(READY);
  await latch.reached();
  const first = await team.workerOf(id);

  await first.stop('SIGKILL');
  const card = await team.until(id, isFinished);

  const second = await team.workerOf(id);
  expect(second).not.toBe(first);
  expect(card.runs.map(({ state }) => state)).toEqual(['interrupted', 'finished', 'finished', 'finished']);
  expect(await historyOf(id)).toContain(`The worker ${first.name} is gone. It goes on from checkpoint 1.`);
  const { worktree } = await must(team.owner.claim(id));
  expect(worktree).toContain(second.home);
  expect(readFileSync(join(worktree, 'test/draft.txt'), 'utf8')).toContain(first.home);
  await first.start();
});

test('a commit that was judged outlives its worker, with no checkpoint, and even if the base is rewritten', async () => {
  const board = await TestBoard.create(team);
  const dropped = commit(board.repo, { 'dropped.txt': 'soon gone' });
  const { id, commit: built } = await board.cardInReview();
  const first = await team.workerOf(id);
  git(board.repo, 'reset', '--hard', 'HEAD^');
  git(board.repo, 'reflog', 'expire', '--expire=now', '--all');
  git(board.repo, 'gc', '--prune=now');
  await board.person.gates(id);

  const { version } = await team.owner.get(id);
  await first.stop('SIGKILL');
  await team.until(id, (card) => card.version > version);

  const { worktree } = await must(board.reviewer.claim(id));
  expect(worktree).not.toContain(first.home);
  expect(git(worktree, 'rev-parse', 'HEAD', 'HEAD^').split('\n')).toEqual([built, dropped]);
});
