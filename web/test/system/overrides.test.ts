import { must, TestBoard } from '../../../server/test/support/board.js';
import { commit, GOOD_CHANGE } from '../../../server/test/support/repository.js';
import { DEFAULT_WORKFLOW } from '../../../server/test/support/sample.js';
import { DILIGENT, READY } from '../../../server/test/support/scenes.js';
import { expectGone, expectShown, Visitor } from '../support/visitor';

const me = new Visitor();

/** With this plan, no criterion goes from red to green. */
const UNPROVEN = { verify: [] };

const approve = (head: string) => me.button(`Approve ${head.slice(0, 7)}`);

test('a card says why it needs approval, and goes on by itself once it has it', async () => {
  const workflowYaml = DEFAULT_WORKFLOW.replace('name: Done', 'name: Done\n    needs_approval: true');
  const board = await TestBoard.create(me.sluice, { workflowYaml, script: DILIGENT });
  const id = await board.card(READY);
  await me.open(board, id, board.person);
  await expectShown(me.section('Needs approval').getByText('Done asks for it.'));
  await expectShown(me.card('Review', id).getByRole('img', { name: 'Needs a person' }));

  await me.page.getByRole('button', { name: /^Approve/ }).click();

  await expectShown(me.card('Done', id));
  await expectShown(me.proof('approval').getByText('member'));
});

test('an approval from the gate is of the commit on the screen, and of no later one', async () => {
  const board = await TestBoard.create(me.sluice);
  const { id, worktree, commit: seen } = await board.cardReviewed({ plan: UNPROVEN });
  // The page reads the card only once, so that it stays behind.
  let reads = 0;
  await me.page.route('**/graphql', (route) =>
    route.request().postData()?.includes('query Card(') && reads++ > 0 ? route.abort() : route.continue(),
  );
  await me.open(board, id, board.person);
  await expectShown(approve(seen));

  const later = commit(worktree, { 'test/more.js': '' });
  await approve(seen).click();
  await expectShown(me.panel.getByRole('alert').getByText(`is at ${later.slice(0, 7)}`));

  await me.page.unrouteAll();
  await me.page.reload();
  await approve(later).click();
  await expectShown(me.proof('approval').getByText(later.slice(0, 7)));
});

test('an admin waives the gate that refused a move, with a reason, and revokes that', async () => {
  const board = await TestBoard.create(me.sluice);
  const { id } = await board.cardBuilt({ ...GOOD_CHANGE, 'stray.txt': '' });
  await me.open(board, id);
  await me.button('Move to Review').click();
  const refusal = me.panel.getByRole('alert');
  await expectShown(refusal);

  await refusal.getByRole('button', { name: 'Waive scope' }).click();
  await me.page.getByLabel('Reason').fill('TBD');
  await me.button('Waive gate').click();
  await expectShown(me.page.getByRole('dialog').getByText('A waiver needs a reason'));
  await me.page.getByLabel('Reason').fill('A <b>generated</b> file.');
  await me.button('Waive gate').click();

  await expectShown(me.section('Waivers').getByText('A <b>generated</b> file.'));
  await expectShown(me.section('Gates').getByRole('img', { name: 'waived' }));
  await expectGone(refusal);

  await me.button('Revoke scope').click();
  await expectShown(me.section('Gates').getByText('Outside the plan: stray.txt'));
  await expectGone(me.section('Waivers'));
});

test('a member sees waivers but cannot change them, and a viewer cannot approve either', async () => {
  const board = await TestBoard.create(me.sluice);
  const { id } = await board.cardInReview(GOOD_CHANGE, UNPROVEN);
  await must(me.sluice.owner.waive(id, 'review'));
  const controls = () => me.panel.getByRole('button', { name: /^(Approve|Waive|Revoke) / }).allInnerTexts();

  await me.open(board, id, board.person);
  await expectShown(me.section('Waivers').getByText('waived by'));
  expect(await controls()).toEqual([expect.stringContaining('Approve')]);

  await me.open(board, id, await board.client('viewer'));
  await expectShown(me.section('Waivers'));
  expect(await controls()).toEqual([]);
});
