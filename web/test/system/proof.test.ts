import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { must, TestBoard } from '../../../server/test/support/board.js';
import { commit, fitnessFile, GOOD_CHANGE, SHOP, UNIT_TESTS } from '../../../server/test/support/repository.js';
import { DEFAULT_WORKFLOW, PLAN, REPORT, STORY } from '../../../server/test/support/sample.js';
import { DILIGENT, READY } from '../../../server/test/support/scenes.js';
import { ROOT, writeFiles } from '../../../server/test/support/scratch.js';
import { expectAccessible, expectGone, expectShown, Visitor } from '../support/visitor';

const me = new Visitor();

test('each criterion stands beside its red and green runs, apart from the claims, until a new commit makes them stale', async () => {
  const board = await TestBoard.create(me.sluice);
  const { id, worktree, commit: head } = await board.cardInReview(GOOD_CHANGE, PLAN);
  await me.open(board, id);

  const turned = me.section('Criteria').getByRole('group', { name: 'AC1' });
  await expectShown(turned.getByText(STORY.acceptance_criteria[0].text));
  await expectShown(turned.getByRole('button', { name: `Passes on ${head.slice(0, 7)}` }));
  await expectGone(turned.getByText('Cannot find module'));
  await turned.getByRole('button', { name: 'Fails without the change' }).click();
  await expectShown(turned.getByText('Cannot find module'));
  await expectShown(me.panel.getByRole('group', { name: 'AC2' }).getByText('Said to hold already'));
  await expectShown(me.section('Claims').getByText(REPORT.criteria[0].how));
  await expectAccessible(me.page);

  const later = commit(worktree, { 'test/more.js': '' });
  await me.page.reload();
  await expectShown(me.section('Criteria').getByText(`Stale. The card is now at ${later.slice(0, 7)}.`));
});

test('a report shows numbers, missed budgets, waived metrics and failing tests, whose names stay text', async () => {
  const command = 'node --test --test-reporter=junit test/named.js';
  const fitness = fitnessFile(
    { ...UNIT_TESTS, command },
    { name: 'coverage', command: 'echo 91', budget: { capture: '(\\d+)', at_least: 80 } },
    {
      name: 'bundle',
      command: 'test -e src/discount.js && echo 300 || echo 1',
      budget: { capture: '(\\d+)', at_most: 250 },
    },
    { name: 'audit', command: 'false' },
  );
  const files = { ...SHOP, 'test/named.js': '', 'fitness/tests.md': fitness };
  const board = await TestBoard.create(me.sluice, { files });
  const named = `import test from 'node:test';\ntest('<b>rounds</b> up', () => { throw new Error(); });`;
  const { id } = await board.cardBuilt(
    { ...GOOD_CHANGE, 'test/named.js': named },
    { verify: [{ criterion: 'AC1', command }] },
  );
  await must(me.sluice.owner.waive(id, 'audit', { isMetric: true }));
  await board.builder.move(id, 'review');
  await me.open(board, id);

  for (const place of [me.proof('fitness'), me.section('Criteria')]) {
    await expectShown(place.getByRole('list', { name: 'Failing tests' }).getByText('<b>rounds</b> up'));
  }
  for (const name of [/^pass coverage 91/, /^fail bundle .*300.*250/, /^waived audit/]) {
    await expectShown(me.proof('fitness').getByRole('button', { name }));
  }

  await me.button('Waive bundle').click();
  await me.page.getByLabel('Reason').fill('The next card splits the bundle.');
  await me.button('Waive metric').click();
  await expectShown(me.proof('fitness').getByText('The waived metrics have changed.'));
  await me.button('Revoke audit').click();
  await expectGone(me.button('Revoke audit'));
  await expectShown(me.button('Revoke bundle'));
});

test('a screenshot is shown, and a log opens as text', async () => {
  const board = await TestBoard.create(me.sluice);
  const { id, worktree } = await board.cardReviewed();
  const [shot, log] = ['.sluice-artifacts/shot.png', '.sluice-artifacts/run.html'];
  writeFiles(worktree, { [shot]: readFileSync(join(ROOT, 'docs/board.png')), [log]: '<h1>Served</h1>' });
  await must(board.reviewer.attach(id, 'log', log));
  await must(board.reviewer.attach(id, 'screenshot', shot));
  await me.open(board, id, await board.client('viewer'));

  const image = me.section('Screenshots').getByRole('button', { name: 'shot.png' }).locator('img');
  await image.scrollIntoViewIfNeeded();
  await image.evaluate((element: HTMLImageElement) => element.decode());

  const opened = me.page.waitForEvent('popup');
  await me.section('Evidence').getByRole('link', { name: 'run.html' }).click();
  await expectShown((await opened).getByText('<h1>Served</h1>'));
});

test('checks that could not run have nothing to unfold, and are not shown as a failure', async () => {
  const board = await TestBoard.create(me.sluice, { files: { ...SHOP, '.sluice/config.yaml': 'setup: exit 1' } });
  const { id } = await board.cardBuilt();
  await board.builder.move(id, 'review');
  await me.open(board, id);

  await expectShown(me.proof('fitness').getByText('base cannot be set up'));
  expect(await me.section('Evidence').getByRole('button').count()).toBe(0);
  expect(await me.panel.locator('.text-bad').count()).toBe(0);
});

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

  await me.page.getByRole('button', { name: /^Approve (?!and)/ }).click();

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
  expect(await controls()).toEqual([expect.stringContaining('Approve'), 'Approve and land']);

  await me.open(board, id, await board.client('viewer'));
  await expectShown(me.section('Waivers'));
  expect(await controls()).toEqual([]);
  expect(await me.panel.getByRole('button', { name: /^(Edit|Priority|Add a label|More actions)/ }).count()).toBe(0);
});

test('a red base is no failure of the card, and can be tried again', async () => {
  const files = { ...SHOP, 'src/total.js': 'export const total = () => 0;\n' };
  const board = await TestBoard.create(me.sluice, { files, script: DILIGENT });
  const id = await board.card(READY);
  await me.open(board, id);
  const wait = me.section('Waiting for the base branch');
  await expectShown(wait.getByText('The base is already red'));
  await expectShown(me.proof('fitness').getByText('base already red'));
  expect(await me.section('Gates').or(me.section('Evidence')).locator('.text-bad').count()).toBe(0);

  await wait.getByRole('button', { name: 'Retry' }).click();

  await me.page.getByRole('button', { name: /earlier attempt/ }).click();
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
