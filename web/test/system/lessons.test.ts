import { must, TestBoard } from '../../../server/test/support/board.js';
import { Latch } from '../../../server/test/support/latch.js';
import { commit, createRepository, SHOP } from '../../../server/test/support/repository.js';
import { PLAN, REJECTION, STORY } from '../../../server/test/support/sample.js';
import { scene } from '../../../server/test/support/scenes.js';
import { scratchFolder, writeFiles } from '../../../server/test/support/scratch.js';
import { expectAccessible, expectGone, expectShown, Visitor } from '../support/visitor.js';

const visitor = new Visitor();

const group = (name) => visitor.page.getByRole('region', { name, exact: true });

async function expectFitsAPhone() {
  await visitor.page.setViewportSize({ width: 390, height: 780 });
  expect(await visitor.page.getByRole('main').evaluate(({ scrollWidth }) => scrollWidth)).toBe(390);
  await visitor.page.setViewportSize({ width: 1280, height: 720 });
}

test('a person finds proposals from the inbox, accepts one edited, dismisses one, and writes and removes their own', async () => {
  const { page, sluice } = visitor;
  const board = await TestBoard.create(sluice);
  const findings = [...REJECTION.findings, { kind: 'bug', text: 'It prints <b>NaN</b> for an empty cart.' }];
  const { id } = await board.cardReviewed({ review: { ...REJECTION, findings } });
  const repo = createRepository(scratchFolder(sluice.folder), SHOP);
  await must((await sluice.cli('repo', 'add', board.key, repo, '--name', 'api', '--json')).json);
  await visitor.open(board);

  await page.getByRole('link', { name: 'Inbox', exact: true }).click();
  await expectShown(group('Lessons').getByText(`2 proposed on ${board.key}`));
  await page.getByRole('link', { name: `Read the lessons of ${board.key}` }).click();
  const proposal = (text) =>
    group('Proposed')
      .getByRole('listitem')
      .filter({ has: page.getByText(text, { exact: true }) });
  await expectShown(proposal(findings[1].text).getByRole('link', { name: id }));
  await expectAccessible(page);
  await expectFitsAPhone();

  await proposal(findings[0].text).getByRole('button', { name: 'Edit' }).click();
  await page.getByRole('textbox', { name: 'Lesson' }).fill('Clamp a discount to 100%.');
  await page.getByRole('textbox', { name: 'Paths' }).fill('../src');
  await visitor.button('Save and accept').click();
  await expectShown(page.getByRole('alert').getByText('could match no file'));
  await page.getByRole('textbox', { name: 'Paths' }).fill('src/**\n');
  await visitor.button('Save and accept').click();
  await expectShown(group('Accepted').getByText('Clamp a discount to 100%.'));
  await visitor.button('Dismiss').click();
  await expectGone(group('Proposed'));

  await page.keyboard.press('c');
  await page.getByRole('textbox', { name: 'Lesson' }).fill('Money is in cents.');
  await page.getByRole('combobox', { name: 'Repository' }).selectOption('api');
  await page.getByRole('textbox', { name: 'Lesson' }).press('Control+Enter');
  const own = group('Accepted').getByRole('listitem').filter({ hasText: 'Everywhere' });
  await expectShown(own.getByText('api', { exact: true }));
  expect((await must(board.reviewer.claim(id))).brief).toContain('```\n- Clamp a discount to 100%.\n```');
  await own.getByRole('button', { name: 'Remove' }).click();
  await visitor.button('Remove').click();
  await expectGone(own);
});

test('the monitor follows edits as they are made, and starts a delayed card beside the one that it waits for', async () => {
  const { page, sluice } = visitor;
  const latch = await Latch.create();
  const script = [scene('dev', [{ write: 'src/total.js', text: 'theirs' }, { run: latch.command }])];
  const board = await TestBoard.create(sluice, { script, manual: true });
  await visitor.open(board);
  await visitor.button('More').click();
  await page.getByRole('menuitem', { name: 'Monitor' }).click();
  await expectShown(page.getByText('Nobody is at work.'));

  const { id, worktree } = await board.cardInDev({ paths: ['src/**'] });
  commit(worktree, { 'src/total.js': 'ours' });
  writeFiles(worktree, { 'src/cart/a-file-with-a-name-that-is-too-long-for-a-phone.test.js': 'new' });
  await must(sluice.owner.request(`mutation { configureBoard(key: "${board.key}", manual: false) { __typename } }`));
  const delayed = await board.card({ title: 'Round totals', story: STORY, plan: { ...PLAN, paths: ['src/total.js'] } });
  await expectShown(group('At work').getByRole('group', { name: 'Uncommitted' }).getByText('src/cart/a-file'));
  await expectShown(group('Delayed').getByText(`Starts when the run of ${id} ends.`));
  await expectAccessible(page);
  await expectFitsAPhone();

  await group('Delayed').getByRole('link', { name: delayed }).click();
  await expectShown(visitor.panel.getByText(`Waiting for ${id}, whose run may change src/total.js`));
  await visitor.button('Start anyway').click();
  await latch.reached();
  await page.goBack();
  await expectShown(group('Overlaps').getByRole('group', { name: 'Both changed' }).getByText('src/total.js'));
  await expectGone(group('Delayed'));

  const last = await board.card({ title: 'Last', story: STORY, plan: { ...PLAN, paths: ['src/other.js'] } });
  await expectShown(group('Delayed').getByRole('link', { name: last }));
  await page.goto(`${sluice.url}/?view=settings&board=${board.key}`);
  await page.getByRole('combobox', { name: 'Overlapping cards' }).selectOption('Run side by side');
  await page.getByRole('button', { name: /^Save/ }).click();
  await sluice.until(last, ({ activity }) => activity === 'dev-executor is working');
  await page.goBack();
  await expectShown(group('At work').getByRole('link', { name: last }));

  await page.context().setOffline(true);
  await expectShown(page.getByText('What you see may be out of date.'));
});
