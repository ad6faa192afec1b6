import { TestBoard } from '../../../server/test/support/board.js';
import { cardInDone } from '../../../server/test/support/delivery.js';
import { createRepository, fitnessFile, git, SHOP, UNIT_TESTS } from '../../../server/test/support/repository.js';
import { scratchFolder } from '../../../server/test/support/scratch.js';
import { expectAccessible, expectGone, expectShown, Visitor } from '../support/visitor.js';

const visitor = new Visitor();

test('an admin adds a repository, and a card is made there, found, moved to it and landed on its base', async () => {
  const { page, sluice } = visitor;
  const board = await TestBoard.create(sluice);
  const checks = fitnessFile({ ...UNIT_TESTS, name: 'api_tests' });
  const api = createRepository(scratchFolder(sluice.folder), { ...SHOP, 'fitness/tests.md': checks });
  git(api, 'branch', '--move', 'trunk');
  const other = await board.card({ title: 'In the first' });
  const [dialog, settings] = [page.getByRole('dialog'), `${sluice.url}/?view=settings&board=${board.key}`];
  await visitor.open(board, other);
  expect(await page.getByRole('button', { name: /^Repository/ }).count()).toBe(0);

  await page.goto(`${settings}&page=repositories`);
  await visitor.button('Add repository').click();
  await dialog.getByLabel('Name', { exact: true }).fill('api');
  await dialog.getByLabel('Path or URL', { exact: true }).fill(sluice.shared);
  await page.keyboard.press('Enter');
  await expectShown(dialog.getByText('not the top folder of a git repository'));
  await expectAccessible(page);
  await dialog.getByLabel('Path or URL', { exact: true }).fill(api);
  await page.keyboard.press('Enter');
  await visitor.button('Delivery of api').click();
  await page.getByText('By pull request', { exact: true }).click();
  await expectShown(page.getByText('but no forge is connected'));
  await expectAccessible(page);
  await visitor.button('Delivery of api').click();
  await page.getByText('As the board does').click();
  await expectGone(page.getByText('but no forge is connected'));

  await page.getByRole('link', { name: 'Checks' }).click();
  await page.getByRole('navigation', { name: 'Repository' }).getByRole('link', { name: 'api' }).click();
  await expectShown(page.getByText('api_tests'));
  await expectAccessible(page);

  await visitor.open(board);
  await page.keyboard.press('c');
  await dialog.getByLabel('Title').fill('Serve discounts');
  await dialog.getByRole('combobox', { name: 'Repository' }).selectOption('api');
  await visitor.button('Create card').click();
  await expectShown(visitor.button('Repository: api'));
  await page.goto(`${sluice.url}/?board=${board.key}&repo=api&card=${other}`);
  await expectShown(visitor.lane('Backlog').getByText('Serve discounts'));
  await expectGone(visitor.card('Backlog', other));
  await visitor.panel.getByRole('button', { name: /^Repository/ }).click();
  await page.getByRole('menu').getByText('api', { exact: true }).click();
  await expectShown(visitor.card('Backlog', other).getByText('api', { exact: true }));
  await expectAccessible(page);

  const inApi = Object.assign(Object.create(board), {
    card: (more: object) => board.card({ ...more, repository: 'api' }),
  });
  const { id } = await cardInDone(inApi);
  await visitor.open(board, id);
  await expectShown(visitor.section('Delivery').getByText(api));
  await visitor.button('Land on trunk').click();
  await expectShown(visitor.section('Delivery').getByText(/into trunk as/));

  await page.goto(`${settings}&page=repositories`);
  await visitor.button('Remove api').click();
  await dialog.getByRole('button', { name: 'Remove' }).click();
  await expectShown(dialog.getByText(`have not landed: ${other}`));
});
