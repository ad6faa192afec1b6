import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Locator, Route } from 'playwright-core';
import { must, TestBoard } from '../../../server/test/support/board.js';
import { BROKEN_CHANGE, fitnessFile, SHOP, UNIT_TESTS } from '../../../server/test/support/repository.js';
import { PLAN, STORY } from '../../../server/test/support/sample.js';
import { expectAccessible, expectGone, expectShown, Visitor } from '../support/visitor';

const me = new Visitor();

/** Presses the mouse on a card, and carries it to a point in another element, without letting go. */
async function carry(card: Locator, over: Locator, fromTop = 10) {
  await card.hover();
  await me.page.mouse.down();
  const { x, y, width } = (await over.boundingBox())!;
  await me.page.mouse.move(x + width / 2, y + fromTop, { steps: 5 });
  await me.page.mouse.move(x + width / 2 + 1, y + fromTop);
}

const idsIn = (lane: string) =>
  me
    .lane(lane)
    .getByRole('link')
    .evaluateAll((tiles) => tiles.map(({ id }) => id));

const storedIn = async (board: TestBoard, lane: string) =>
  (await board.person.search(board.key, { lane })).cards.map(({ id }: { id: string }) => id);

const answerToMove = () => me.page.waitForResponse((response) => /MoveCard/.test(response.request().postData() ?? ''));

test('a refused move shows its gate and remedy, and the card moves once the gate is met', async () => {
  const board = await TestBoard.create(me.sluice);
  const id = await board.card();
  await me.open(board, id);

  await me.button('Move to Todo').click();
  const refusal = me.panel.getByRole('alert');
  expect(await refusal.textContent()).toMatch(/did not move to Todo.*story missing.*Write the story section/);

  await must(board.person.update(id, { story: STORY }));
  await expectShown(me.section('Story').getByText(STORY.user_value));
  await me.button('Move to Todo').click();
  await expectShown(me.card('Todo', id));
  await expectGone(refusal);
});

test('lanes light up for a dragged card, and a refused drop explains itself', async () => {
  const board = await TestBoard.create(me.sluice);
  const [rough, built] = [await board.card(), (await board.cardBuilt()).id];
  await me.open(board);
  const refusal = me.page.getByRole('main').getByRole('alert');

  await carry(me.card('Backlog', rough), me.lane('Todo'));
  await expectShown(me.lane('Todo').getByText('Unmet: story'));
  await expectShown(me.lane('Blocked').getByText('Needs a reason'));
  await me.page.mouse.up();
  await expectShown(refusal.getByText('The card has no story.'));
  await expectShown(refusal.getByText('Write the story section'));
  await expectAccessible(me.page);
  await me.button('Dismiss').click();

  await carry(me.card('Dev', built), me.lane('Done'));
  await expectShown(me.lane('Review').getByText('Checks will run'));
  await expectShown(me.lane('Done').and(me.page.locator('.opacity-35')));
  await me.page.mouse.up();
  await expectShown(refusal.getByText('A card cannot go from Dev to Done.'));

  expect([await idsIn('Backlog'), await idsIn('Dev')]).toEqual([[rough], [built]]);
});

test('a drop takes its place in a lane, shows a new order at once, and asks why if it goes back', async () => {
  const board = await TestBoard.create(me.sluice);
  const [a, b, c] = [await board.cardInTodo(), await board.cardInTodo(), await board.card({ story: STORY })];
  await me.open(board);

  await carry(me.card('Backlog', c), me.card('Todo', b));
  await expectShown(me.lane('Todo').getByText('Open', { exact: true }));
  await expectShown(me.lane('Todo').locator('[data-drop-line]'));
  await me.page.mouse.up();
  await expectShown(me.card('Todo', c));
  expect(await idsIn('Todo')).toEqual([a, c, b]);

  const held = new Promise<Route>((hold) => {
    void me.page.route('**/graphql', (route) =>
      /MoveCard/.test(route.request().postData() ?? '') ? hold(route) : route.fallback(),
    );
  });
  await carry(me.card('Todo', b), me.card('Todo', a));
  await me.page.mouse.up();
  await expectShown(me.lane('Todo').getByRole('listitem').first().getByText(b));
  await (await held).abort();
  await expectShown(me.page.getByRole('alert').getByText(`${b} kept its place. Sluice cannot be reached.`));
  await expectShown(me.lane('Todo').getByRole('listitem').last().getByText(b));
  await me.page.unrouteAll();

  await carry(me.card('Todo', a), me.lane('Backlog'));
  await me.page.mouse.up();
  await me.page.getByLabel('Reason').fill('The story forgets rounding.');
  await me.button('Move card').click();
  await expectShown(me.card('Backlog', a).getByText('The story forgets rounding.'));
});

test('the keyboard reorders and moves a card, says where it is, and keeps the focus on it', async () => {
  const board = await TestBoard.create(me.sluice);
  const [a, b] = [await board.card({ story: STORY, plan: PLAN }), await board.card()];
  await me.open(board);
  const { keyboard } = me.page;
  const expectSaid = (text: string) => expectShown(me.page.locator('[aria-live]').getByText(text));
  const focused = me.page.locator(':focus');

  await keyboard.press('j');
  await Promise.all([answerToMove(), keyboard.press('Shift+ArrowDown')]);
  await expectSaid(`${a} is 2 of 2 in Backlog.`);
  expect(await storedIn(board, 'backlog')).toEqual([b, a]);

  await keyboard.press('Shift+L');
  await expectSaid(`${a} moved to Todo.`);
  await expectShown(me.card('Todo', a).and(focused));

  await keyboard.press('m');
  await expectShown(me.page.getByRole('option', { name: 'Dev Open', selected: true }));
  await expectAccessible(me.page);
  await keyboard.press('Enter');
  await expectShown(me.card('Dev', a).and(focused));

  await keyboard.press('h');
  await expectShown(me.card('Backlog', b).and(focused));
});

test('a move loses to one that was made while its reason was being written', async () => {
  const board = await TestBoard.create(me.sluice);
  const id = await board.card({ story: STORY });
  await me.open(board, id);
  await me.button('Move elsewhere').click();
  await me.page.getByRole('menuitem', { name: 'Blocked' }).click();
  await me.page.getByLabel('Reason').fill('Waiting for legal.');

  await must(board.person.move(id, 'todo'));
  await me.button('Move card').click();

  await expectShown(me.panel.getByRole('alert').getByText('Another move came first'));
  expect((await board.person.get(id)).lane).toBe('todo');
});

test('a pending move shows that checks run, and then what they printed about which commit', async () => {
  const go = join(me.sluice.folder, 'go');
  const command = `until [ -e '${go}' ]; do sleep 0.1; done; ${UNIT_TESTS.command}`;
  const files = { ...SHOP, 'fitness/tests.md': fitnessFile({ ...UNIT_TESTS, command }) };
  const board = await TestBoard.create(me.sluice, { files });
  const { id, commit } = await board.cardBuilt(BROKEN_CHANGE);
  await me.open(board, id);

  await me.button('Move to Review').click();
  await expectShown(me.panel.getByText('waits for the checks'));
  writeFileSync(go, '');

  await expectShown(me.panel.getByRole('alert').getByText('the discount is wrong'));
  await expectShown(me.section('Claims').getByText('They prove nothing.'));
  const proof = me.proof('fitness');
  await expectShown(proof.getByText(commit.slice(0, 7)));
  await proof.getByRole('button', { name: /^fail unit_tests/ }).click();
  await expectShown(proof.getByText('the discount is wrong'));
});
