import { existsSync, rmdirSync } from 'node:fs';
import { join } from 'node:path';
import { stringify } from 'yaml';
import { must, TestBoard } from '../support/board.js';
import { commit, fitnessFile, GOOD_CHANGE, SHOP, UNIT_TESTS } from '../support/repository.js';
import { ANYWHERE } from '../support/sample.js';
import { scratchFolder, writeFiles } from '../support/scratch.js';
import { Sluice } from '../support/sluice.js';

let sluice;
beforeAll(async () => (sluice = await Sluice.start()));
afterAll(() => sluice.remove());

const boardWith = (setup, files) =>
  TestBoard.create(sluice, { files: { ...SHOP, '.sluice/config.yaml': stringify({ setup }), ...files } });

async function unmetBy(board, files = GOOD_CHANGE, plan = {}) {
  const { id } = await board.cardBuilt(files, { ...ANYWHERE, ...plan });
  return (await board.builder.move(id, 'review')).unmet;
}

const verifying = (command) => ({ verify: [{ criterion: 'AC1', command }] });
const saying = (words) => ({ message: expect.stringContaining(words) });

test("a set-up that fails on the base is not the change's fault, and one that the change breaks is", async () => {
  const board = await boardWith('sh install.sh', { 'install.sh': 'echo No registry; exit 1' });
  const blameless = { ...saying('fails on main itself'), output: expect.stringContaining('No registry') };
  expect((await unmetBy(board))[0]).toMatchObject(blameless);
  expect((await unmetBy(board, { ...GOOD_CHANGE, 'yarn.lock': '' }))[0]).toMatchObject(blameless);

  commit(board.repo, { 'install.sh': '' });
  expect((await unmetBy(board, { ...GOOD_CHANGE, 'install.sh': 'exit 1' }))[0]).toMatchObject(saying('on this commit'));
  expect(await unmetBy(board)).toEqual([]);
});

test('an outage is not blamed on a card that changes a lock file, even when the pool is warm', async () => {
  const registry = scratchFolder(sluice.shared);
  const board = await boardWith(`test -e ${registry}`);
  expect(await unmetBy(board)).toEqual([]);

  rmdirSync(registry);
  expect((await unmetBy(board, { ...GOOD_CHANGE, 'yarn.lock': '' }))[0]).toMatchObject(saying('fails on main itself'));
});

test.each([
  ['its script', 'sh install.sh', { 'install.sh': '' }],
  ['the source that it reads', 'test -e src/discount.js', {}],
])('a card that mends the set-up through %s gets through, and needs a person', async (_, setup, mending) => {
  const board = await boardWith(setup, { 'install.sh': 'exit 1' });
  const { id } = await board.cardReviewed({ files: { ...GOOD_CHANGE, ...mending }, plan: ANYWHERE });

  expect((await board.reviewer.move(id, 'done')).unmet).toMatchObject([saying('No criterion went from red')]);
});

test('new tests that break the build of the base still get their red run', async () => {
  const board = await boardWith('node test/all.js && cp -R src dist');

  expect(await unmetBy(board)).toEqual([]);
  expect(await unmetBy(board, GOOD_CHANGE, verifying('true'))).toMatchObject([saying('passes without the change')]);

  const { id } = await board.cardReviewed({ plan: verifying('test -e dist/total.js') });
  expect((await board.reviewer.move(id, 'done')).unmet).toMatchObject([saying('No criterion went from red')]);
});

test('what an install script generates among the dependencies is never stale', async () => {
  const scripts = { postinstall: 'mkdir -p node_modules && cp schema.txt node_modules/' };
  const board = await boardWith('npm run postinstall', {
    'package.json': JSON.stringify({ type: 'module', scripts }),
    'schema.txt': 'old',
    'fitness/tests.md': fitnessFile({ ...UNIT_TESTS, command: 'cmp schema.txt node_modules/schema.txt' }),
  });

  expect(await unmetBy(board, { 'schema.txt': 'new' }, verifying('grep new node_modules/schema.txt'))).toEqual([]);
});

test('what the green half leaves among the dependencies does not make the red half fail', async () => {
  const board = await boardWith('mkdir node_modules && touch node_modules/kept');
  const unmet = await unmetBy(board, GOOD_CHANGE, verifying('mkdir node_modules/once'));

  expect(unmet).toMatchObject([saying('passes without the change')]);
});

test('a result is not reused once a file in a copied folder has changed', async () => {
  const board = await TestBoard.create(sluice, {
    files: {
      ...SHOP,
      '.sluice/config.yaml': 'copy: [local]',
      'fitness/tests.md': fitnessFile({ ...UNIT_TESTS, command: 'grep yes local/deep/answer' }),
    },
  });
  writeFiles(board.repo, { 'local/deep/answer': 'yes' });
  const { id, worktree } = await board.cardBuilt();
  await must(board.builder.move(id, 'review'));
  expect(existsSync(join(worktree, 'local/deep/answer'))).toBe(true);

  writeFiles(board.repo, { 'local/deep/answer': 'no' });
  expect(await unmetBy(board)).toMatchObject([{ gate: 'fitness' }]);
});
