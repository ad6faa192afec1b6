import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { must, TestBoard } from '../../../server/test/support/board.js';
import { fitnessFile, GOOD_CHANGE, SHOP, UNIT_TESTS } from '../../../server/test/support/repository.js';
import { PLAN } from '../../../server/test/support/sample.js';
import { ROOT, writeFiles } from '../../../server/test/support/scratch.js';
import { expectGone, expectShown, Visitor } from '../support/visitor';

const me = new Visitor();

test('each criterion shows its command, and its runs without the change and with it', async () => {
  const board = await TestBoard.create(me.sluice);
  await me.open(board, (await board.cardInReview(GOOD_CHANGE, PLAN)).id);

  await me.proof('criteria').getByRole('button', { name: 'Red, then green: AC1.' }).click();

  const turned = me.panel.getByRole('group', { name: 'AC1' });
  await expectShown(turned.getByText('test/discount.test.js'));
  await expectShown(turned.getByRole('button', { name: 'Passes on the commit' }));
  await expectGone(turned.getByText('Cannot find module'));
  await turned.getByRole('button', { name: 'Fails without the change' }).click();
  await expectShown(turned.getByText('Cannot find module'));
  await expectShown(me.panel.getByRole('group', { name: 'AC2' }).getByText('already holds'));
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

  for (const kind of ['fitness', 'criteria']) {
    await me.proof(kind).getByRole('button').click();
    await expectShown(me.proof(kind).getByRole('list', { name: 'Failing tests' }).getByText('<b>rounds</b> up'));
  }
  for (const name of [/^pass coverage 91/, /^fail bundle .*300.*250/, /^waived audit/]) {
    await expectShown(me.proof('fitness').getByRole('button', { name }));
  }

  await me.button('Revoke audit').click();
  await expectGone(me.section('Waivers'));
});

test('a screenshot is shown, and a log opens as text', async () => {
  const board = await TestBoard.create(me.sluice);
  const { id, worktree } = await board.cardReviewed();
  const [shot, log] = ['.sluice-artifacts/shot.png', '.sluice-artifacts/run.html'];
  writeFiles(worktree, { [shot]: readFileSync(join(ROOT, 'docs/board.png')), [log]: '<h1>Served</h1>' });
  await must(board.reviewer.attach(id, 'log', log));
  await must(board.reviewer.attach(id, 'screenshot', shot));
  await me.open(board, id, await board.client('viewer'));

  const image = me.section('Proof').getByRole('img', { name: 'shot.png' });
  await image.scrollIntoViewIfNeeded();
  await image.evaluate((element: HTMLImageElement) => element.decode());

  const opened = me.page.waitForEvent('popup');
  await me.section('Proof').getByRole('link', { name: 'run.html' }).click();
  await expectShown((await opened).getByText('<h1>Served</h1>'));
});

test('checks that could not run have nothing to unfold, and are not shown as a failure', async () => {
  const board = await TestBoard.create(me.sluice, { files: { ...SHOP, '.sluice/config.yaml': 'setup: exit 1' } });
  const { id } = await board.cardBuilt();
  await board.builder.move(id, 'review');
  await me.open(board, id);

  await expectShown(me.proof('fitness').getByText('base cannot be set up'));
  expect(await me.section('Proof').getByRole('button').count()).toBe(0);
  expect(await me.panel.locator('.text-bad').count()).toBe(0);
});
