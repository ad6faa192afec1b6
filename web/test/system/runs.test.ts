import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { TestBoard } from '../../../server/test/support/board.js';
import { Latch } from '../../../server/test/support/latch.js';
import { READY, scene } from '../../../server/test/support/scenes.js';
import { expectGone, expectShown, Visitor } from '../support/visitor';

const me = new Visitor();

test("a message reaches a live run, and the run's cost is shown as unknown", async () => {
  const latch = await Latch.create();
  const script = [scene('dev', [{ spend: { tokens: 12_345 } }, { run: latch.command }], [{ say: 'In cents, then?' }])];
  const board = await TestBoard.create(me.sluice, { script });
  await me.open(board, await board.card(READY));
  await latch.reached();

  await me.section('Runs').getByLabel('Message').fill('Count in cents.');
  await me.section('Runs').getByRole('button', { name: 'Interrupt and send' }).click();

  await expectShown(me.section('The agent asks').getByText('In cents, then?'));
  await expectShown(me.section('Runs').getByText('12.3K tokens · cost unknown'));
});

test('a card that is out of budget says so, and can be rolled back to a checkpoint', async () => {
  const turns = [
    [{ write: 'first.txt', text: '1' }],
    [{ write: 'second.txt', text: '2' }, { spend: { tokens: 9, usd: 30 } }, { pause: 3600 }],
  ];
  const board = await TestBoard.create(me.sluice, { script: [scene('dev', ...turns)] });
  const id = await board.card(READY);
  await me.open(board, id);
  await expectShown(me.section('The budget is used up').getByText('$30.00'));

  await me.section('Checkpoints').getByRole('button', { name: 'Roll back to checkpoint 1' }).click();
  const dialog = me.page.getByRole('dialog');
  await dialog.getByRole('button', { name: 'Roll back' }).click();
  await expectGone(dialog);

  const { worktree } = await board.person.claim(id);
  expect(['first.txt', 'second.txt'].map((name) => existsSync(join(worktree, name)))).toEqual([true, false]);
});
