import { TestBoard } from '../support/board.js';
import { BROKEN_CHANGE, commit, fitnessFile, git, GOOD_CHANGE, SHOP, UNIT_TESTS } from '../support/repository.js';
import { ANYWHERE, PLAN } from '../support/sample.js';
import { DILIGENT, isFinished, needsPerson, READY } from '../support/scenes.js';
import { Sluice } from '../support/sluice.js';

let sluice;
beforeAll(async () => (sluice = await Sluice.start()));
afterAll(() => sluice.remove());

const RED_SHOP = { ...SHOP, 'src/total.js': 'export const total = () => 0;\n' };
const FIX_IT = expect.stringContaining('Fix the cause');
const ALREADY_RED = expect.stringContaining('The base is already red');

test('a card waits for a red base without blaming its agent, and goes on by itself when that is mended', async () => {
  const board = await TestBoard.create(sluice, { files: RED_SHOP, script: DILIGENT });
  const id = await board.card(READY);
  const waiting = await sluice.until(id, needsPerson);
  expect(waiting.attention).toEqual({ reason: 'base', message: ALREADY_RED });

  const stillRed = commit(board.repo, { 'README.md': 'Not the cure.\n' });
  await sluice.until(id, ({ attention }) => attention?.message.includes(stillRed.slice(0, 7)));
  commit(board.repo, SHOP);

  const { runs } = await sluice.until(id, isFinished);
  expect(runs.map(({ specialist, state }) => `${specialist} ${state}`)).toEqual([
    'dev-executor paused',
    'review-guard finished',
    'done-reporter finished',
  ]);
  expect((await sluice.owner.history(id)).filter(({ type }) => type === 'reminded')).toEqual([]);
});

test('an outside agent is told so, and then how to take the mended base', async () => {
  const board = await TestBoard.create(sluice, { files: RED_SHOP });
  const { id, worktree } = await board.cardBuilt(GOOD_CHANGE, PLAN);
  expect((await board.builder.move(id, 'review')).unmet).toMatchObject([
    { gate: 'fitness', state: 'failed', message: ALREADY_RED, remedy: expect.stringContaining('Leave the change') },
    { gate: 'criteria', state: 'failed', message: ALREADY_RED },
  ]);

  commit(board.repo, SHOP);
  const { remedy } = (await board.builder.gates(id)).find(({ gate }) => gate === 'fitness');
  git(worktree, .../`git (.*)`/.exec(remedy)[1].split(' '));
  expect(await board.builder.move(id, 'review')).toMatchObject({ outcome: 'moved' });
});

test('a card that mends the base gets through', async () => {
  const board = await TestBoard.create(sluice, { files: RED_SHOP });
  const { id } = await board.cardBuilt({ ...SHOP, ...GOOD_CHANGE }, ANYWHERE);

  expect(await board.builder.move(id, 'review')).toMatchObject({ outcome: 'moved' });
});

test("a red base does not excuse the change's own failure", async () => {
  const fitness = fitnessFile(UNIT_TESTS, { name: 'audit', command: 'false', hard_gate: true });
  const board = await TestBoard.create(sluice, { files: { ...SHOP, 'fitness/tests.md': fitness } });
  const { id } = await board.cardBuilt(BROKEN_CHANGE);
  const [refusal] = (await board.builder.move(id, 'review')).unmet;

  expect(refusal.remedy).toContain('Fix the cause');
  expect(refusal.message).toMatch(/Failing on main \(\w+\) too, without this change: audit\.$/);
  expect(refusal.output).toContain('the discount is wrong');
});

test('nor a test that newly fails in the same check', async () => {
  const failing = (name) => `import test from 'node:test';\ntest('${name}', () => { throw new Error(); });\n`;
  const fitness = fitnessFile({ ...UNIT_TESTS, command: 'node --test --test-reporter=junit test/named/*' });
  const files = { ...SHOP, 'test/named/old.js': failing('old'), 'fitness/tests.md': fitness };
  const board = await TestBoard.create(sluice, { files });
  const { id, worktree } = await board.cardBuilt();
  expect((await board.builder.move(id, 'review')).unmet).toMatchObject([{ message: ALREADY_RED }]);

  commit(worktree, { 'test/named/new.js': failing('new') });
  expect((await board.builder.move(id, 'review')).unmet).toMatchObject([{ remedy: FIX_IT }]);
});

test('nor a criterion that held on the base, and that the change broke', async () => {
  const fitness = fitnessFile({ name: 'audit', command: 'false', hard_gate: true });
  const board = await TestBoard.create(sluice, { files: { ...SHOP, 'fitness/tests.md': fitness } });
  const { id } = await board.cardBuilt(
    { ...GOOD_CHANGE, 'src/total.js': RED_SHOP['src/total.js'] },
    { ...PLAN, ...ANYWHERE },
  );

  expect((await board.builder.move(id, 'review')).unmet[1]).toMatchObject({ gate: 'criteria', remedy: FIX_IT });
});

test('a card that is there to mend the base, and has not, is told to go on', async () => {
  const board = await TestBoard.create(sluice, { files: RED_SHOP });
  const plan = { ...ANYWHERE, verify: [{ criterion: 'AC1', command: UNIT_TESTS.command }] };
  const { id } = await board.cardBuilt({ 'src/total.js': 'export const total = () => 1;\n' }, plan);

  expect((await board.builder.move(id, 'review')).unmet[1]).toMatchObject({ gate: 'criteria', remedy: FIX_IT });
});
