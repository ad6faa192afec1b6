import { must, TestBoard } from '../../../server/test/support/board.js';
import { expectAccessible, expectGone, expectShown, Visitor } from '../support/visitor.js';

const visitor = new Visitor();

const node = (id) =>
  visitor.panel.getByRole('group', { name: 'Graph' }).getByRole('link', { name: new RegExp(`^${id}\\b`) });

const DIAMOND = [
  { key: 'rules', title: 'Store discount rules', description: 'A rule has a code, a percentage and an end date.' },
  { key: 'api', title: 'Apply a code to an order', description: 'POST /orders/:id/discount.', depends_on: ['rules'] },
  { key: 'admin', title: 'Let staff edit <b>rules</b> in the back office', depends_on: ['rules'] },
  {
    key: 'page',
    title: 'Enter a code at checkout',
    description: 'A field, and the new total.',
    depends_on: ['api', 'admin'],
  },
];

async function propose(board, cardId) {
  await must(board.builder.claim(cardId));
  const operation = `mutation ($cardId: String!, $fields: JSON) {
    splitCard(cardId: $cardId, fields: $fields) { __typename ... on Refusal { code message } } }`;
  await must(board.builder.request(operation, { cardId, fields: { cards: DIAMOND } }));
}

test('a person rejects one proposal, confirms the next, follows the graph, and gives the goal a new plan', async () => {
  const { page, sluice } = visitor;
  const board = await TestBoard.create(sluice);
  const goal = await board.card({ title: 'Discount codes' });
  const [rules, api, admin, checkout, successor] = [2, 3, 4, 5, 6].map((number) => `${board.key}-${number}`);
  await propose(board, goal);
  await page.setViewportSize({ width: 1280, height: 900 });
  await visitor.open(board, goal);
  await expectShown(visitor.section('Proposed split').getByRole('group').getByText('Let staff edit <b>rules</b>'));
  await expectAccessible(page);
  await visitor.button('Reject…').click();
  await page.getByLabel('Reason').fill('Leave the back office out.');
  await visitor.button('Reject').click();
  await expectGone(visitor.section('Proposed split'));

  await propose(board, goal);
  await visitor.button('Confirm').click();
  await expectShown(visitor.card('Backlog', api).getByText(`in ${goal}`));
  await expectShown(node(checkout));
  const [top, left, right, tip] = await Promise.all([rules, api, admin, checkout].map((id) => node(id).boundingBox()));
  expect([top.y < left.y, left.y === right.y, right.y < tip.y]).toEqual([true, true, true]);

  await must(board.person.move(api, 'blocked', { reason: 'The orders API is frozen.' }));
  await expectShown(node(api).getByText('Failed'));
  await expectShown(visitor.section('The goal is held up').getByText('The orders API is frozen.'));
  await visitor.button('Write a new plan').click();
  await expectShown(node(api).getByText('To be retired'));
  const editor = visitor.section('New plan').getByRole('textbox');
  // Typed over a selection, the text would keep that selection's colour until the editor draws it again.
  const write = async (text) => {
    for (const key of ['ControlOrMeta+a', 'Delete']) await editor.press(key);
    await page.keyboard.insertText(text);
  };
  await write(`cards: [{ key: new, title: Price at checkout, replaces: [${api}], depends_on: [${checkout}] }]`);
  await expectShown(page.getByRole('alert').getByText(`new → ${checkout} → new`));
  await expectAccessible(page);
  await write(`cards: [{ title: Price at checkout, replaces: [${api}], depends_on: [${rules}] }]`);
  await page.keyboard.press('Control+Enter');
  await expectShown(node(successor));
  await expectGone(node(api));

  await visitor.button('Land all when ready…').click();
  await visitor.button('Land all').click();
  await page.setViewportSize({ width: 390, height: 780 });
  await expectShown(page.getByText('asked for each sub-card to land'));
  await expectAccessible(page);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
  await node(checkout).click();
  await expectShown(visitor.section('Dependencies').getByRole('link', { name: `Part of ${goal}` }));
  await expectShown(page.getByText('asked for it to land'));
});

test('a person adds and removes a dependency, and is told the path of a cycle', async () => {
  const { page, sluice } = visitor;
  const board = await TestBoard.create(sluice);
  const [first, second] = [await board.card({ title: 'First' }), await board.cardInTodo()];
  await visitor.open(board, second);
  await visitor.button('Depend on…').click();
  await page.getByRole('textbox', { name: 'Cards' }).fill(second);
  await page.keyboard.press('Enter');
  await expectShown(page.getByRole('alert').getByText(`${second} → ${second}`));
  await page.getByRole('textbox', { name: 'Cards' }).fill('1');
  await page.keyboard.press('Enter');
  await expectShown(visitor.panel.getByText(`Waits for ${first} to land.`));
  await expectShown(visitor.card('Todo', second).getByText(`after ${first}`));
  await expectShown(node(first));

  await visitor.button(`Remove ${first}`).click();
  await expectGone(node(first));
  expect((await board.person.move(second, 'dev')).outcome).toBe('moved');
});
