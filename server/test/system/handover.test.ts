import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { must, TestBoard } from '../support/board.js';
import { Latch } from '../support/latch.js';
import { commit, git } from '../support/repository.js';
import { build, DILIGENT, isFinished, move, READY, scene } from '../support/scenes.js';
import { Team } from '../support/team.js';
import { checkpointsOf, reclaim, rollBack } from '../support/worktrees.js';

let team;
beforeAll(async () => {
  team = await Team.start(
    { SLUICE_WORKER_WAIT: '1' },
    { servers: 1, workers: [{ args: ['--label', 'small'] }, { args: ['--label', 'GPU', '--capacity', '1'] }] },
  );
});
afterAll(() => team.remove());

const historyOf = async (id) => (await team.owner.history(id)).map(({ text }) => text).join('\n');

const askFor = (board, labels) =>
  must(
    team.owner.request(
      `mutation ($key: String!, $settings: JSON) {
        configureBoard(key: $key, settings: $settings) { ... on Board { key } ... on Refusal { code message } } }`,
      { key: board.key, settings: { workers: { labels } } },
    ),
  );

const says = (text) => (card) => card.activity?.includes(text);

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
  await must(team.owner.steer('stop', id));
  await first.start();
});

test('a commit that was judged outlives its worker, with no checkpoint, and even if the base is rewritten', async () => {
  const board = await TestBoard.create(team);
  const dropped = commit(board.repo, { 'dropped.txt': 'soon gone' });
  const { id, commit: built, worktree: left } = await board.cardInReview();
  const first = await team.workerOf(id);
  git(board.repo, 'reset', '--hard', 'HEAD^');
  git(board.repo, 'reflog', 'expire', '--expire=now', '--all');
  git(board.repo, 'gc', '--prune=now');
  await board.person.gates(id);

  writeFileSync(join(left, 'unsaved.txt'), 'Only here.');
  const { version } = await team.owner.get(id);
  await first.stop('SIGKILL');
  await team.until(id, (card) => card.version > version);

  const { worktree } = await must(board.reviewer.claim(id));
  expect(worktree).not.toContain(first.home);
  expect(git(worktree, 'rev-parse', 'HEAD', 'HEAD^').split('\n')).toEqual([built, dropped]);

  await first.start();
  await must(reclaim(board.person, board.key));
  const stray = (await checkpointsOf(board.person, id)).at(-1);
  expect(stray).toMatchObject({ why: 'stray', commit: built, uncommitted: 1 });
  expect([existsSync(left), existsSync(join(worktree, 'unsaved.txt'))]).toEqual([false, false]);
  await must(board.person.move(id, 'dev', { reason: 'Something was left behind.' }));
  await must(rollBack(board.person, id, stray.number));
  expect(readFileSync(join(worktree, 'unsaved.txt'), 'utf8')).toBe('Only here.');
});

test('a frozen worker that wakes does not pass off its old commit as the newest of a card that it has lost', async () => {
  const board = await TestBoard.create(team);
  const { id, worktree } = await board.cardInDev();
  const frozen = await team.workerOf(id);
  const { version } = await team.owner.get(id);
  const old = commit(worktree, { 'src/old.js': '' });

  await Promise.all([frozen.freeze(), board.person.gates(id)]);
  await team.until(id, (card) => card.version > version);
  const newest = commit((await must(board.builder.claim(id))).worktree, { 'src/new.js': '' });
  await board.person.gates(id);
  frozen.process.kill('SIGCONT');
  while (!frozen.errors.includes('The database is back')) await team.owner.get(id);

  const kept = await team.sql('SELECT commit FROM "KeptRef" WHERE commit = ANY($1)', [[old, newest]]);
  expect(kept).toEqual([{ commit: newest }]);
  await must(board.person.steer('stop', id));
});

test("a server reaches a card's worktree on its worker, and the card leaves a worker that is no longer fit", async () => {
  const [plain, labelled] = team.workers;
  const board = await TestBoard.create(team, { settings: { workers: { labels: ['gpu'] } } });
  renameSync(board.repo, `${board.repo}.away`);
  const refused = await board.builder.claim(await board.card());
  expect(refused.error.message).toMatch(
    /^No worker that is otherwise fit has a copy of the repository: .* cannot be copied here/,
  );

  const other = await TestBoard.create(team, { settings: { workers: { labels: ['small'] } } });
  const { id, worktree } = await other.cardBuilt();
  writeFileSync(join(worktree, 'run.log'), 'It ran.');
  await must(other.builder.attach(id, 'log', 'run.log'));
  const read = (query) => team.owner.request(`query ($key: String!) { ${query} }`, { key: other.key });
  expect(await read('worktrees(boardId: $key) { cardId worker }')).toEqual([{ cardId: id, worker: plain.name }]);
  expect((await read('monitor(boardId: $key) { live { uncommitted { count } trouble } }')).live).toEqual([
    { uncommitted: { count: 1 }, trouble: null },
  ]);
  expect((await team.cli('card', 'show', id)).stdout).toContain(`worker: ${plain.name}`);

  await must(other.person.steer('stop', id));
  await askFor(other, ['gpu']);
  const moved = await must(other.builder.claim(id));
  expect(moved.worktree).toContain(labelled.home);
  expect(readFileSync(join(moved.worktree, 'run.log'), 'utf8')).toBe('It ran.');
  await must(other.person.steer('stop', id));
});

test('a worker that drains lets its run end, starts no other, and hands over its cards with their files', async () => {
  const [plain, labelled] = team.workers;
  const latch = await Latch.create();
  const script = [scene('dev', [{ run: latch.command }, ...build(), move('review')]), ...DILIGENT];
  const board = await TestBoard.create(team, { script, settings: { workers: { labels: ['arm', 'gpu'] } } });
  const id = await board.card(READY);
  await team.until(id, says('No worker has the labels arm, gpu'));
  await askFor(board, ['gpu']);
  await latch.reached();
  const manual = await TestBoard.create(team, { settings: { workers: { labels: ['gpu'] } } });
  const idle = await manual.cardInDev();
  writeFileSync(join(idle.worktree, 'draft.txt'), 'Half done.');
  await must(manual.person.steer('stop', idle.id));

  const exit = labelled.stop('SIGTERM');
  await team.until(idle.id, (card) => card.history.some(({ type }) => type === 'worker_released'));
  expect((await fetch(`${labelled.url}/healthz`)).status).toBe(503);
  expect((await team.cli('worker', 'remove', labelled.name)).stderr).toContain('is running');
  latch.open();
  expect(await exit).toBe(0);

  const waiting = await team.until(id, says('No worker has the label gpu'));
  expect(waiting.runs.map(({ state }) => state)).toEqual(['finished', 'queued']);
  await Promise.all([askFor(board, []), askFor(manual, [])]);
  await team.until(id, isFinished);
  expect(await team.workerOf(id)).toBe(plain);
  const { worktree } = await must(manual.builder.claim(idle.id));
  expect(readFileSync(join(worktree, 'draft.txt'), 'utf8')).toBe('Half done.');
  await must(manual.person.steer('stop', idle.id));

  expect((await team.cli('worker', 'remove', labelled.name.toUpperCase())).code).toBe(0);
  expect((await team.cli('worker', 'drain', plain.name)).code).toBe(0);
  expect((await plain.exited)[0]).toBe(0);
  expect(await team.sql('SELECT name, state FROM "Node" WHERE works')).toEqual([{ name: plain.name, state: 'left' }]);
});
