import { TestBoard } from '../../../server/test/support/board.js';
import { busyYear } from '../../../server/test/support/busy-year.js';
import { storePast } from '../../../server/test/support/past.js';
import { THE_WEEK, workedExample } from '../../../server/test/support/worked-example.js';
import { expectAccessible, expectGone, expectShown, Visitor } from '../support/visitor.js';

const visitor = new Visitor();

const figure = (name: string) => visitor.page.getByRole('region', { name, exact: true });
const listed = () => visitor.panel.getByRole('listitem');
const focused = () => visitor.page.locator(':focus');

test('an empty dashboard says what will appear, and then a bar leads to its card', async () => {
  const { page, sluice } = visitor;
  const board = await TestBoard.create(sluice);
  await visitor.open(board);
  await visitor.button('More').click();
  await page.getByRole('menuitem', { name: 'Dashboard' }).click();
  await expectShown(figure('Gates that refuse most').getByText('Those that do will be ranked here.'));
  await expectShown(figure('Budget hot spots').getByText('The base has no fitness/file_budgets.json.'));

  const id = await board.card({ title: '<b>No story</b>' });
  await board.person.move(id, 'todo');
  await page.getByRole('link', { name: '7 days' }).click();
  await figure('Gates that refuse most').getByRole('link', { name: 'story 1' }).click();
  await listed()
    .getByRole('link', { name: `${id} <b>No story</b> Refused once` })
    .click();
  await expectShown(page.getByRole('complementary', { name: `Card ${id}` }));

  await page.goBack();
  await expectShown(visitor.panel.getByRole('heading', { name: 'Gates that refuse most: story' }));
});

test('the keyboard walks a chart to the cards of one day, and a table says the same', async () => {
  const { page, sluice } = visitor;
  const board = await TestBoard.create(sluice);
  await board.card();
  const [a] = await storePast(sluice, board, workedExample());
  await visitor.admit();
  await page.goto(`${sluice.url}/?view=dashboard&board=${board.key}&${new URLSearchParams(THE_WEEK).toString()}`);
  await expectShown(
    figure('Cost per landed card').getByRole('link', { name: 'claude 3 cards, 1 partly known At least $3.00' }),
  );

  await figure('Cycle time').getByRole('link', { name: 'Cards behind' }).focus();
  for (const key of ['Tab', 'ArrowLeft', 'Enter']) await page.keyboard.press(key);
  await expectShown(listed().getByRole('link', { name: `${a} A 24 h` }));
  expect(await listed().count()).toBe(1);
  await expectAccessible(page);
  await page.keyboard.press('Escape');
  await expectGone(visitor.panel);
  expect(await focused().getAttribute('aria-label')).toBe('Mar 2: Median 24 h, 85th percentile 24 h, Cards 1');

  await figure('Cumulative flow').getByRole('button', { name: 'Table' }).click();
  const row = figure('Cumulative flow').getByRole('row', { name: 'Mar 3' });
  expect(await row.getByRole('cell').allTextContents()).toEqual(['1', '0', '2', '0', '0', '1']);
  await row.getByRole('link', { name: '2' }).click();
  await expectShown(visitor.panel.getByText('2 cards'));
});

test('on a phone, a year fits the screen, and its cards come in pages', async () => {
  const { page, sluice } = visitor;
  const board = await TestBoard.create(sluice);
  await board.card();
  await storePast(sluice, board, [...busyYear(80)]);
  await page.setViewportSize({ width: 390, height: 800 });
  await visitor.admit();
  await page.goto(`${sluice.url}/?view=dashboard&board=${board.key}&range=52w`);
  await expectShown(figure('Fitness by dimension').getByRole('group', { name: 'security over time' }));
  expect(await page.getByRole('main').evaluate((main) => main.scrollWidth)).toBe(390);

  await figure('Cycle time').getByRole('link', { name: 'Cards behind' }).click();
  await visitor.button('Next page').click();
  await expectShown(visitor.button('First page'));
  expect(await visitor.panel.getByRole('status').textContent()).toBe(`${50 + (await listed().count())} cards`);
});
