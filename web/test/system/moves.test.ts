import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { must, TestBoard } from '../../../server/test/support/board.js';
import { BROKEN_CHANGE, fitnessFile, SHOP, UNIT_TESTS } from '../../../server/test/support/repository.js';
import { STORY } from '../../../server/test/support/sample.js';
import { expectGone, expectShown, Visitor } from '../support/visitor';

const me = new Visitor();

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

test('a refused drag explains itself, and the card stays', async () => {
  const board = await TestBoard.create(me.sluice);
  const id = await board.card();
  await me.open(board);
  const refusal = me.page.getByRole('main').getByRole('alert');

  await me.card('Backlog', id).dragTo(me.lane('Todo'));
  await expectShown(refusal.getByText('The card has no story.'));
  await me.button('Dismiss').click();
  await me.card('Backlog', id).dragTo(me.lane('Done'));
  await expectShown(refusal.getByText('A card cannot go from Backlog to Done.'));

  await expectShown(me.card('Backlog', id));
});

test('a drag forward moves the card, and a drag back asks why', async () => {
  const board = await TestBoard.create(me.sluice);
  const id = await board.card({ story: STORY });
  await me.open(board);

  await me.card('Backlog', id).dragTo(me.lane('Todo'));
  await me.card('Todo', id).dragTo(me.lane('Backlog'));
  await me.page.getByLabel('Reason').fill('The story forgets rounding.');
  await me.button('Move card').click();

  await expectShown(me.card('Backlog', id).getByText('The story forgets rounding.'));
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
  await proof.getByRole('button').click();
  await proof.getByRole('button', { name: /^fail unit_tests/ }).click();
  await expectShown(proof.getByText('the discount is wrong'));
});
