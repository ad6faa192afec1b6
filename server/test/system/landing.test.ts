import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { must, TestBoard } from '../support/board.js';
import { deliver, deliveryOnce, hasLanded, land } from '../support/delivery.js';
import { bareRepository, feature, featureInDone, planFor, setHook, trailersOn } from '../support/landing.js';
import { Latch } from '../support/latch.js';
import { commit, fitnessFile, git, SHOP, UNIT_TESTS } from '../support/repository.js';
import { APPROVAL, REPORT } from '../support/sample.js';
import { build, DILIGENT, move, READY, scene } from '../support/scenes.js';
import { writeFiles } from '../support/scratch.js';
import { Sluice } from '../support/sluice.js';

let sluice;
beforeAll(async () => {
  sluice = await Sluice.start();
});
afterAll(() => sluice.remove());

async function onBareRepository({ files, ...settings } = {}) {
  const remote = bareRepository(sluice, files);
  return Object.assign(await TestBoard.create(sluice, { repo: remote.repo, ...settings }), remote);
}

const isBackInDev = (card) => card.lane === 'dev';
const waits = (card) => card.order?.wait;
const lastMove = (card) => card.history.findLast(({ text }) => text.includes('moved the card')).text;

/** A check that stops at the latch, but only where the files of both `a` and the base's newcomer are there. */
const heldWhenJoined = (latch) => ({
  ...SHOP,
  'fitness/tests.md': fitnessFile(UNIT_TESTS, {
    name: 'held',
    command: `if [ -e src/a.js ] && [ -e newcomer ]; then ${latch.command}; fi`,
  }),
});

test('nothing lands until a person says so, and then only the proven commit, once', async () => {
  const board = await onBareRepository();
  const base = git(board.repo, 'rev-parse', 'main');
  const early = await board.cardInDev();
  const card = await featureInDone(board, 'a');
  commit(card.worktree, { 'src/late.js': 'never reviewed' });

  expect((await deliver(board.person, early.id)).error.message).toMatch(/has no proven commit/);
  expect((await deliver(board.builder, card.id)).error.code).toBe('forbidden');
  expect((await deliver(board.person, card.id, 'land', base)).error.message).toMatch(/was proven on/);
  expect((await deliver(board.person, card.id, 'publish')).error.message).toMatch(/does not deliver by pull request/);
  expect(git(board.repo, 'rev-parse', 'main')).toBe(base);

  const [{ code, json }] = await Promise.all([
    sluice.cli('card', 'land', card.id, '--wait', '--json'),
    deliver(board.person, card.id),
  ]);
  await must(deliver(board.person, card.id));

  expect(code).toBe(0);
  expect(json.delivery).toEqual({ state: 'landed', commit: git(board.repo, 'rev-parse', 'main') });
  expect(json).toMatchObject({ provenCommit: card.commit, landing: { onto: base, method: 'merge', unproven: null } });
  expect(git(board.repo, 'log', '-1', '--format=%P', 'main')).toBe(`${base} ${card.commit}`);
  expect(git(board.repo, 'diff', card.commit, 'main')).toBe('');
  expect(trailersOn(board.repo)).toEqual([card.id]);
  expect(await board.person.move(card.id, 'dev', { reason: 'Again.' })).toBeRefusedBy('transition', 'failed');
  expect((await sluice.owner.waive(card.id, 'scope')).error.message).toMatch(/has landed, and that is final/);
});

test('a squash over a remote is one commit, and the card still shows its change and its proof', async () => {
  const { repo, pushes } = bareRepository(sluice);
  const settings = { delivery: { method: 'squash' } };
  const board = await TestBoard.create(sluice, { repo: `file://${repo}`, settings });
  const card = await featureInDone(board, 'a');
  await must(board.person.update(card.id, { title: '折扣 `$(rm -rf .)` --amend' }));
  const base = pushes({ newcomer: '' });

  const { landing } = await land(board, card.id);
  pushes({ later: '' });

  expect(git(repo, 'log', '-1', '--format=%P|%s', landing.commit)).toBe(`${base}|折扣 \`$(rm -rf .)\` --amend`);
  expect(git(repo, 'ls-tree', '-r', '--name-only', landing.commit)).toMatch(/newcomer[^]*src\/a\.js/);
  expect((await sluice.cli('card', 'diff', card.id, '--stat')).stdout).toMatch(/src\/a\.js[^]*test\/a\.test\.js/);
  const operation = 'query ($id: String!) { evidence(cardId: $id) { kind commit stale } }';
  const evidence = await must(board.person.request(operation, { id: card.id }));
  expect(
    evidence
      .filter(({ commit }) => commit === landing.commit)
      .map(({ kind }) => kind)
      .sort(),
  ).toEqual(['criteria', 'fitness']);
  expect(evidence.filter(({ stale }) => stale)).toEqual([]);
});

test('two cards that pass alone and fail together never turn the base red', async () => {
  const board = await onBareRepository({ files: { ...SHOP, 'src/rate.js': 'export const rate = 1;\n' } });
  const raises = await featureInDone(board, 'a', { 'src/rate.js': 'export const rate = 2;\n' });
  const reliesOn = await featureInDone(board, 'b', { 'src/b.js': "export { rate as b } from './rate.js';\n" });
  const unrelated = await featureInDone(board, 'c');

  for (const { id } of [raises, reliesOn, unrelated]) await must(deliver(board.person, id));
  const returned = await deliveryOnce(board.person, reliesOn.id, isBackInDev);
  await deliveryOnce(board.person, unrelated.id, hasLanded);

  expect(trailersOn(board.repo)).toEqual([raises.id, unrelated.id]);
  expect(returned.delivery).toBeNull();
  const { brief, worktree } = await must(board.builder.claim(reliesOn.id));
  expect(brief).toMatch(/fails once it is joined with main[^]*b is wrong/);

  commit(worktree, feature('b'));
  await must(board.builder.update(reliesOn.id, { report: REPORT }));
  await must(board.builder.move(reliesOn.id, 'review'));
  expect(await board.person.move(reliesOn.id, 'done')).toBeRefusedBy('review', 'stale');
});

test('a conflict comes back with its files, and a resolution that drops what landed is refused', async () => {
  const board = await onBareRepository();
  const exporting = (name) => ({
    'src/index.js': `export * from './${name}.js';\n`,
    [`test/${name}.test.js`]: `import { ${name} } from '../src/index.js';\n`,
  });
  const first = await featureInDone(board, 'a', exporting('a'));
  const second = await featureInDone(board, 'b', exporting('b'));
  await land(board, first.id);

  const { code, stdout } = await sluice.cli('card', 'land', second.id, '--wait');
  expect({ code, stdout }).toEqual({
    code: 1,
    stdout: expect.stringMatching(/conflicts with main in: src\/index\.js\./),
  });

  const { worktree } = await must(board.builder.claim(second.id));
  commit(worktree, exporting('b'));
  await must(board.builder.update(second.id, { report: REPORT }));
  expect(await board.builder.move(second.id, 'review')).toBeRefusedBy('fitness', 'failed');
  expect(trailersOn(board.repo)).toEqual([first.id]);
});

test('a base that moves during the checks is not overwritten, and the new result is checked', async () => {
  const latch = await Latch.create();
  const board = await onBareRepository({ files: heldWhenJoined(latch) });
  const card = await featureInDone(board, 'a');
  board.pushes({ newcomer: '' });
  await must(deliver(board.person, card.id));

  await latch.reached();
  const rival = board.pushes({ rival: '' });
  latch.open();

  expect((await deliveryOnce(board.person, card.id, hasLanded)).landing.onto).toBe(rival);
  expect(latch.arrivals).toHaveLength(2);
});

test('one card at a time, and one that is stopped or leaves Done does not land', async () => {
  const latch = await Latch.create();
  const board = await onBareRepository({ files: heldWhenJoined(latch) });
  const [stopped, withdrawn, last] = [
    await featureInDone(board, 'a'),
    await featureInDone(board, 'b'),
    await featureInDone(board, 'c'),
  ];
  const base = board.pushes({ newcomer: '' });
  for (const { id } of [stopped, withdrawn, last]) await must(deliver(board.person, id));
  await latch.reached();

  await must(board.person.move(withdrawn.id, 'dev', { reason: 'Not yet.' }));
  expect(git(board.repo, 'rev-parse', 'main')).toBe(base);
  expect((await board.person.steer('stop', stopped.id)).delivery.state).toBe('ready');
  await latch.deserted();
  await deliveryOnce(board.person, last.id, hasLanded);

  expect(trailersOn(board.repo)).toEqual([last.id]);
});

test('a red base is not blamed on the card, which lands once the base is mended', async () => {
  const board = await onBareRepository();
  const card = await featureInDone(board, 'a');
  board.pushes({ 'src/total.js': 'export const total = () => 0;\n' });
  await must(deliver(board.person, card.id));

  const { lane, attention } = await deliveryOnce(board.person, card.id, waits);
  expect({ lane, attention }).toEqual({
    lane: 'done',
    attention: { reason: 'delivery', message: expect.stringMatching(/base is already red/) },
  });
  board.pushes(SHOP);

  expect((await deliveryOnce(board.person, card.id, hasLanded)).attention).toBeNull();
});

test('commits that were taken out of the base do not come back with a card', async () => {
  const board = await onBareRepository();
  board.pushes({ 'leaked.txt': 'a password' });
  const card = await featureInDone(board, 'a');
  git(board.repo, 'update-ref', 'refs/heads/main', 'main^');

  await must(deliver(board.person, card.id));

  expect(lastMove(await deliveryOnce(board.person, card.id, isBackInDev))).toMatch(/main was rewritten/);
});

test("the repository's own refusal is shown, and a retry lands the card", async () => {
  const board = await onBareRepository();
  const card = await featureInDone(board, 'a');
  setHook(board.repo, 'pre-receive', 'echo "main is frozen"; exit 1');
  await must(deliver(board.person, card.id));
  expect((await deliveryOnce(board.person, card.id, waits)).attention.message).toMatch(/main is frozen/);

  rmSync(join(board.repo, 'hooks/pre-receive'));
  await must(board.person.steer('retry', card.id));
  await deliveryOnce(board.person, card.id, hasLanded);
  expect(trailersOn(board.repo)).toEqual([card.id]);
});

test('a card that someone has merged by hand is marked as landed, and nothing is pushed', async () => {
  const board = await onBareRepository();
  const card = await featureInDone(board, 'a');
  git(board.clone, 'pull', '--no-ff', '--no-rebase', '--no-edit', card.worktree, card.commit);
  const merge = git(board.clone, 'rev-parse', 'HEAD');
  const tip = board.pushes({ later: '' });

  expect((await land(board, card.id)).landing).toMatchObject({ method: 'hand', commit: merge });
  expect(git(board.repo, 'rev-parse', 'main')).toBe(tip);
});

test('clean-up takes the worktree of a card that is being landed, and it still lands', async () => {
  const latch = await Latch.create();
  const board = await onBareRepository({ files: heldWhenJoined(latch) });
  const card = await featureInDone(board, 'a');
  board.pushes({ newcomer: '' });
  await must(deliver(board.person, card.id));
  await latch.reached();

  expect((await sluice.cli('worktree', 'reclaim', board.key)).code).toBe(0);
  expect(existsSync(card.worktree)).toBe(false);
  expect(git(join(card.worktree, '../../work.git'), 'rev-parse', `sluice/${card.id}`)).toBe(card.commit);
  latch.open();

  await deliveryOnce(board.person, card.id, hasLanded);
  expect(git(board.repo, 'rev-parse', 'main^2')).toBe(card.commit);
});

test('where CI gates landing, the branch is pushed for it, a failure sends the card back, and a pass lands it', async () => {
  const board = await onBareRepository({ settings: { delivery: { ci: true } } });
  const [failing, passing] = [await featureInDone(board, 'a'), await featureInDone(board, 'b')];
  const token = await sluice.token('ci', { board: board.key });
  const runCi = async ({ id }, sabotage) => {
    await must(deliver(board.person, id));
    expect((await deliveryOnce(board.person, id, waits)).order.wait).toMatch(/CI has not reported/);
    git(board.clone, 'fetch', board.repo, `sluice/${id}`);
    git(board.clone, 'checkout', '--force', 'FETCH_HEAD');
    writeFiles(board.clone, sabotage);
    const report = (await sluice.cli('fitness', 'run', '--json', { cwd: board.clone })).json;
    const body = JSON.stringify({ commit: git(board.clone, 'rev-parse', 'HEAD'), report });
    const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json' };
    await fetch(`${sluice.url}/api/boards/${board.key}/fitness`, { method: 'POST', headers, body });
  };

  await runCi(failing, { 'src/a.js': 'export const a = 0;' });
  await runCi(passing, {});

  expect(lastMove(await deliveryOnce(board.person, failing.id, isBackInDev))).toMatch(/CI failed[^]*a is wrong/);
  await deliveryOnce(board.person, passing.id, hasLanded);
  expect(trailersOn(board.repo)).toEqual([passing.id]);
});

test('a person approves and lands in one action', async () => {
  const board = await onBareRepository();
  const files = { ...feature('a'), 'fitness/more.md': fitnessFile({ name: 'more', command: 'true' }) };
  const card = await board.cardReviewed({ files, plan: planFor('a'), review: APPROVAL });
  expect(await board.reviewer.move(card.id, 'done')).toBeRefusedBy('approval', 'missing');

  await sluice.cli('card', 'approve', card.id, '--land');

  expect((await deliveryOnce(board.person, card.id, hasLanded)).landing.by).toBe('owner');
});

test('a board that says so lands its cards by itself', async () => {
  const script = [scene('dev', [...build(), move('review')]), ...DILIGENT];
  const board = await onBareRepository({ script, settings: { delivery: { start: 'land' } } });
  const id = await board.card(READY);

  const card = await sluice.until(id, (one) => hasLanded(one) && one.summary && one.runs.at(-1).state === 'finished');

  expect(card.activity).toMatch(/^Landed as /);
  expect(trailersOn(board.repo)).toEqual([id]);
});

test.each([
  ['just before the push', 'squash', 'pre-receive', 'exit 1'],
  ['just after the push', 'squash', 'post-receive', 'exit 0'],
  ['just after the push', 'merge', 'post-receive', 'exit 0'],
])('killing the server %s lands a %s exactly once', async (_, method, hook, ending) => {
  const board = await onBareRepository({ settings: { delivery: { method } } });
  const card = await featureInDone(board, 'a');
  setHook(board.repo, hook, `rm "$0"; kill -9 ${sluice.process.pid}; ${ending}`);

  await deliver(board.person, card.id).catch(() => 'The answer may be lost.');
  await sluice.exited;
  expect(trailersOn(board.repo)).toHaveLength(hook === 'pre-receive' ? 0 : 1);
  await sluice.up();

  const { landing, history } = await deliveryOnce(sluice.owner, card.id, hasLanded);
  expect(landing).toMatchObject({ commit: git(board.repo, 'rev-parse', 'main'), method });
  expect(trailersOn(board.repo)).toEqual([card.id]);
  expect(history.filter(({ text }) => text.includes('landed'))).toHaveLength(1);
});

test("a dead server's push that arrives late, in the middle of the next, is the one landing", async () => {
  const [first, second] = [await Latch.create(), await Latch.create()];
  const board = await onBareRepository({ settings: { delivery: { method: 'squash' } } });
  const card = await featureInDone(board, 'a');
  setHook(board.repo, 'pre-receive', `${first.command} >/dev/null 2>&1`);
  await must(deliver(board.person, card.id));
  await first.reached();
  expect((await board.person.steer('stop', card.id)).error.message).toMatch(/too late/);
  expect(await board.person.move(card.id, 'dev', { reason: 'Wait.' })).toBeRefusedBy('transition', 'failed');

  await sluice.stop('SIGKILL');
  rmSync(join(board.repo, 'hooks/pre-receive'));
  setHook(board.repo, 'pre-receive', second.command);
  const arrived = await Latch.create();
  setHook(board.repo, 'post-receive', arrived.command);
  await sluice.up();
  await second.reached();
  first.open();
  await arrived.reached();
  for (const latch of [second, arrived]) latch.open();

  const { landing } = await deliveryOnce(sluice.owner, card.id, hasLanded);
  expect(landing.commit).toBe(git(board.repo, 'rev-parse', 'main'));
  expect(trailersOn(board.repo)).toEqual([card.id]);
});
