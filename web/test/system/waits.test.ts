import { TestBoard } from '../../../server/test/support/board.js';
import { SHOP } from '../../../server/test/support/repository.js';
import { DEFAULT_WORKFLOW } from '../../../server/test/support/sample.js';
import { DILIGENT, READY } from '../../../server/test/support/scenes.js';
import { expectGone, expectShown, Visitor } from '../support/visitor';

const me = new Visitor();

test('a red base is no failure of the card, and can be tried again', async () => {
  const files = { ...SHOP, 'src/total.js': 'export const total = () => 0;\n' };
  const board = await TestBoard.create(me.sluice, { files, script: DILIGENT });
  const id = await board.card(READY);
  await me.open(board, id);
  const wait = me.section('Waiting for the base branch');
  await expectShown(wait.getByText('The base is already red'));
  await expectShown(me.proof('fitness').getByText('base already red'));
  expect(await me.section('Gates').or(me.section('Proof')).locator('.text-bad').count()).toBe(0);

  await wait.getByRole('button', { name: 'Retry' }).click();

  await expectShown(me.proof('fitness').nth(1));
});

test('a wait for a CI that stays silent can be stopped', async () => {
  const workflowYaml = DEFAULT_WORKFLOW.replace('entry: [fitness, criteria]', 'entry: [fitness, criteria, ci]');
  const board = await TestBoard.create(me.sluice, { workflowYaml, script: DILIGENT });
  const id = await board.card(READY);
  await me.open(board, id);
  await expectShown(me.card('Dev', id).getByText('Waiting for CI'));

  const askedLongAgo = `UPDATE "Card" SET progress = jsonb_set(progress::jsonb, '{request,at}', '0') WHERE id = $1`;
  await me.sluice.sql(askedLongAgo, [id]);
  const wait = me.section('Waiting for CI');
  await expectShown(wait.getByText('Has the commit been pushed?'));
  await wait.getByRole('button', { name: 'Stop' }).click();

  await expectShown(me.section('Stopped'));
  await expectGone(wait);
});
