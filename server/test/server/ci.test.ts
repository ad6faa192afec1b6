import { must, TestBoard } from '../support/board.js';
import { commit, fitnessFile, git, GOOD_CHANGE, SHOP, UNIT_TESTS } from '../support/repository.js';
import { APPROVAL, DEFAULT_WORKFLOW } from '../support/sample.js';
import { DILIGENT, isFinished, READY } from '../support/scenes.js';
import { scratchFolder } from '../support/scratch.js';
import { Sluice } from '../support/sluice.js';

const workflowYaml = DEFAULT_WORKFLOW.replace('entry: [fitness, criteria]', 'entry: [fitness, criteria, ci]');
const inCi = (name) => ({ name, command: 'node test/discount.test.js', execution_scope: 'ci', hard_gate: true });
const files = { ...SHOP, 'fitness/tests.md': fitnessFile(UNIT_TESTS, inCi('e2e'), inCi('windows')) };

let sluice, board, ciToken;
beforeAll(async () => {
  sluice = await Sluice.start();
  board = await TestBoard.create(sluice, { workflowYaml, files });
  ciToken = await sluice.token('ci');
});
afterAll(() => sluice.remove());

/** A report in Entrix's shape, which claims that nothing in it matters. */
const reportOf = (states, more) => ({
  final_score: 100,
  hard_gate_blocked: false,
  score_blocked: false,
  dimensions: [
    {
      name: 'tests',
      weight: 0,
      results: Object.entries(states).map(([name, state]) => ({
        name,
        state,
        hard_gate: false,
        output: `${name} says ${state}`,
      })),
    },
  ],
  ...more,
});
const GREEN = reportOf({ e2e: 'pass', windows: 'pass' });
const RED = reportOf({ e2e: 'fail', windows: 'pass' });

async function post(head, report, { token = ciToken, key = board.key } = {}) {
  const headers = { 'content-type': 'application/json', ...(token && { authorization: `Bearer ${token}` }) };
  const body = JSON.stringify({ commit: head, report });
  const response = await fetch(`${sluice.url}/api/boards/${key}/fitness`, { method: 'POST', headers, body });
  return { status: response.status, ...(await response.json()) };
}

const awaitsCi = ({ activity }) => activity?.startsWith('Waiting for CI');
const ciGateOf = async (id) => (await sluice.owner.gates(id)).find(({ gate }) => gate === 'ci');

/** Cards that are made in the same second would otherwise share their commit, and so their results. */
let cards = 0;
const cardBuilt = (on = board) => on.cardBuilt({ ...GOOD_CHANGE, 'test/number.txt': `${++cards}` });

async function cardAwaitingCi(on = board) {
  const card = await cardBuilt(on);
  const { requestId } = await on.builder.move(card.id, 'review', { wait: false });
  await sluice.until(card.id, awaitsCi);
  return { ...card, verdict: () => on.builder.awaitMove(card.id, requestId) };
}

test('a move waits for CI, and `sluice fitness run --post` decides it', async () => {
  const card = await cardAwaitingCi();
  const job = scratchFolder(sluice.folder);
  git(job, 'clone', card.worktree, '.');
  const env = { SLUICE_URL: sluice.url, SLUICE_TOKEN: ciToken, SLUICE_HOME: job };
  const args = ['fitness', 'run', '--scope', 'ci', '--post', '--board', board.key, '--commit', card.commit];

  expect(await sluice.cli(...args, { cwd: job, env })).toMatchObject({ code: 0 });
  expect(await card.verdict()).toMatchObject({ outcome: 'moved', lane: 'review' });
});

test("a failure refuses it by the base's hard gates, whatever the report makes of it", async () => {
  const card = await cardAwaitingCi();
  expect(await post(card.commit, RED)).toEqual({ status: 200, commit: card.commit, cards: [card.id] });

  expect((await card.verdict()).unmet).toMatchObject([
    { gate: 'ci', state: 'failed', output: expect.stringContaining('e2e says fail') },
  ]);
});

test.each(['waived', 'unknown', 'skipped'])('a metric that the report calls %s has not passed', async (state) => {
  const card = await cardBuilt();
  await post(card.commit, reportOf({ e2e: state, windows: 'pass' }));
  expect(await ciGateOf(card.id)).toMatchObject({ state: 'failed' });
});

test('nothing counts but a real report, from a ci token of this board, on this very commit', async () => {
  const card = await cardBuilt();
  const head = commit(card.worktree, { 'test/more.js': '' });
  const elsewhere = await TestBoard.create(sluice);
  for (const token of [
    board.person.token,
    board.builder.token,
    sluice.ownerToken,
    (await elsewhere.client('ci')).token,
  ]) {
    expect((await post(head, GREEN, { token })).status).toBe(403);
  }
  expect((await post(head, GREEN, { token: null })).status).toBe(401);
  for (const report of [{ ...GREEN, dry_run: true }, reportOf({}), {}, 'pass', undefined]) {
    expect((await post(head, report)).status).toBe(400);
  }
  expect((await post(head.slice(0, 7), GREEN)).status).toBe(400);
  expect((await post(head, GREEN, { key: elsewhere.key })).status).toBe(200);
  expect(await post(card.commit, GREEN)).toMatchObject({ status: 200, cards: [] });

  expect(await ciGateOf(card.id)).toMatchObject({ state: 'missing' });
});

test('results for the commit that a move waited for do not carry a newer one', async () => {
  const card = await cardAwaitingCi();
  commit(card.worktree, { 'test/more.js': '' });
  await post(card.commit, GREEN);

  expect(await card.verdict()).toMatchObject({ outcome: 'refused', lane: 'dev' });
});

test('a new commit ends the wait, with nobody asking', async () => {
  const card = await cardAwaitingCi();
  commit(card.worktree, { 'test/more.js': '' });

  expect((await card.verdict()).unmet[0].message).toContain('There is a new commit');
});

test('jobs may report apart, and before anyone asks', async () => {
  const card = await cardBuilt();
  await post(card.commit.toUpperCase(), reportOf({ E2E: 'pass' }));
  expect((await ciGateOf(card.id)).message).toContain('not reported windows for');

  await post(card.commit, reportOf({ windows: 'pass' }));
  expect(await board.builder.move(card.id, 'review')).toMatchObject({ outcome: 'moved' });
});

test('a report that comes again, or after a newer one, changes nothing', async () => {
  const madeAt = (minute, report) => ({ ...report, finished_at: `2020-01-01T00:0${minute}:00Z` });
  const [repeated, overtaken] = [await cardBuilt(), await cardBuilt()];
  for (const report of [GREEN, RED, GREEN]) await post(repeated.commit, report);
  for (const report of [madeAt(2, RED), madeAt(1, GREEN), { ...GREEN, finished_at: '0000-01-01T00:00:00Z' }])
    expect((await post(overtaken.commit, report)).status).toBe(200);

  for (const { id } of [repeated, overtaken]) expect(await ciGateOf(id)).toMatchObject({ state: 'failed' });
});

test('a pass after a failure is flaky, and so needs a person', async () => {
  const card = await cardBuilt();
  for (const report of [RED, GREEN]) await post(card.commit, report);
  await must(board.builder.move(card.id, 'review'));
  await must(board.person.update(card.id, { review: APPROVAL }));

  expect((await board.person.move(card.id, 'done')).unmet).toMatchObject([
    { gate: 'approval', message: expect.stringContaining('CI was flaky') },
  ]);
});

test('where the base names no metric for CI, a report counts by its own verdict', async () => {
  const plain = await TestBoard.create(sluice, { workflowYaml });
  const [good, bad] = [await cardBuilt(plain), await cardBuilt(plain)];
  await post(good.commit, GREEN, plain);
  await post(bad.commit, { ...RED, hard_gate_blocked: true }, plain);

  expect([(await ciGateOf(good.id)).state, (await ciGateOf(bad.id)).state]).toEqual(['met', 'failed']);
});

test('a waiver ends the wait', async () => {
  const card = await cardAwaitingCi();
  await must(sluice.owner.waive(card.id, 'ci'));
  expect(await card.verdict()).toMatchObject({ outcome: 'moved' });
});

test('a card that waits for CI holds no run, and goes on after a restart', async () => {
  const own = await TestBoard.create(sluice, { workflowYaml, files, script: DILIGENT });
  const id = await own.card(READY);
  const { pendingMove, runs } = await sluice.until(id, awaitsCi);
  expect(runs).toMatchObject([{ specialist: 'dev-executor', state: 'finished' }]);

  await sluice.stop();
  await sluice.up();
  await post(pendingMove.commit, GREEN, own);
  expect((await sluice.until(id, isFinished)).runs).toHaveLength(3);
});
