import { omit } from 'es-toolkit';
import { must, TestBoard } from '../support/board.js';
import { BROKEN_CHANGE, commit, createRepository, fitnessFile, git, SHOP, UNIT_TESTS } from '../support/repository.js';
import { DILIGENT, isFinished, needsPerson, READY } from '../support/scenes.js';
import { scratchFolder } from '../support/scratch.js';
import { Sluice } from '../support/sluice.js';

let sluice;
beforeAll(async () => (sluice = await Sluice.start()));
afterAll(() => sluice.remove());

const UNCHECKED = {
  ...omit(SHOP, ['fitness/tests.md']),
  'package.json': '{ "type": "module", "scripts": { "test": "node test/all.js" } }',
};

test('a new board is offered checks, which are tried and shown, and not kept unasked', async () => {
  const repo = createRepository(scratchFolder(sluice.folder), UNCHECKED);
  const { code, json, stderr } = await sluice.cli(
    'board',
    'create',
    'new',
    '--repo',
    repo,
    '--manual',
    '--executor=host',
    '--json',
  );

  expect({ code, key: json.key }).toEqual({ code: 0, key: 'NEW' });
  expect(stderr).toMatch(/PASS .* npm run test[^]*board init NEW --accept-checks[^]*No card will pass/);
  expect(git(repo, 'status', '--porcelain')).toBe('');
});

test('agreeing sets going a card that waited for checks', async () => {
  const board = await TestBoard.create(sluice, { files: UNCHECKED, script: DILIGENT });
  const id = await board.card(READY);
  await sluice.until(id, needsPerson);

  const init = (token) =>
    sluice.cli('board', 'init', board.key, '--accept-checks', '--json', { env: { SLUICE_TOKEN: token } });
  expect((await init(board.person.token)).json.error.code).toBe('forbidden');
  expect((await init(sluice.ownerToken)).json).toMatchObject({ passed: true, kept: true });
  expect((await sluice.until(id, isFinished)).runs).toHaveLength(3);
});

test('kept checks judge cards until they are forgotten, or the repository has its own', async () => {
  const board = await TestBoard.create(sluice, { files: UNCHECKED });
  const { id } = await board.cardBuilt(BROKEN_CHANGE);
  const fitness = async () => (await board.builder.move(id, 'review')).unmet.find(({ gate }) => gate === 'fitness');
  const accept = () => sluice.cli('board', 'init', board.key, '--accept-checks', '--no-try');

  await accept();
  expect(await fitness()).toMatchObject({ state: 'failed', output: expect.stringContaining('the discount is wrong') });
  await sluice.cli('board', 'init', board.key, '--forget');
  expect(await fitness()).toMatchObject({ state: 'missing' });

  await accept();
  commit(board.repo, { 'fitness/own.md': fitnessFile({ ...UNIT_TESTS, command: 'true' }) });
  await must(sluice.owner.waive(id, 'criteria'));
  expect(await board.builder.move(id, 'review')).toMatchObject({ outcome: 'moved' });
});
