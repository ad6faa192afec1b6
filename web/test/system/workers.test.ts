import { must, TestBoard } from '../../../server/test/support/board.js';
import { land } from '../../../server/test/support/delivery.js';
import { Latch } from '../../../server/test/support/latch.js';
import { READY, scene } from '../../../server/test/support/scenes.js';
import { expectAccessible, expectGone, expectShown, Visitor } from '../support/visitor.js';

const me = new Visitor();

const group = (name) => me.page.getByRole('region', { name, exact: true });

async function openSettings(board, page) {
  await me.admit();
  await me.page.goto(`${me.sluice.url}/?view=settings&board=${board.key}&page=${page}`);
}

test('the workers page follows runs as they start, links to their cards, and removes a worker that is gone', async () => {
  const { page, sluice } = me;
  const latch = await Latch.create();
  const board = await TestBoard.create(sluice, { script: [scene('dev', [{ run: latch.command }])] });
  await sluice.sql(`INSERT INTO "Node" (id, name, serves, works, state, version)
    VALUES ('0ff1ce', '<b>old</b>', false, true, 'up', '0.0.1')`);
  await openSettings(board, 'workers');
  await expectShown(group('At work').getByText('Up, and leads'));
  await expectShown(page.getByText('This Sluice works alone.'));

  const id = await board.card(READY);
  await expectShown(group('At work').getByText('1 of 16 runs'));
  await expectAccessible(page);
  await page.setViewportSize({ width: 390, height: 780 });
  expect(await page.getByRole('main').evaluate(({ scrollWidth }) => scrollWidth)).toBe(390);

  await me.button('Remove <b>old</b>').click();
  await me.button('Remove').click();
  await expectGone(group('No longer here'));
  await group('At work').getByRole('link', { name: id }).click();
  await expectShown(me.panel.getByText(id).first());
});

test('an admin sets how long artifacts are kept, and a card whose own are gone says so', async () => {
  const { page, sluice } = me;
  const board = await TestBoard.create(sluice);
  const { id } = await board.cardReviewed();
  await must(board.reviewer.attach(id, 'log', 'src/total.js'));
  await must(board.reviewer.move(id, 'done'));
  await land(board, id);
  await must(sluice.owner.request(`{ receipt(cardId: "${id}") { envelope } }`));

  await openSettings(board, 'retention');
  await page.getByRole('spinbutton', { name: 'Artifacts' }).fill('0');
  await me.button('Save').click();
  await expectShown(page.getByText('Saved'));
  await expectAccessible(page);

  while ((await sluice.owner.request(`{ removals(cardId: "${id}") { kind } }`)).length === 0);
  await me.open(board, id);
  await expectShown(me.section('Artifacts').getByText('screenshots and logs were removed on'));
});
