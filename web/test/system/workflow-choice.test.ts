import { join } from 'node:path';
import { must, TestBoard } from '../../../server/test/support/board.js';
import { commit, createRepository, GOOD_CHANGE } from '../../../server/test/support/repository.js';
import { ROOT, scratchFolder } from '../../../server/test/support/scratch.js';
import { expectAccessible, expectShown, Visitor } from '../support/visitor';

const me = new Visitor();
const expectText = (text: string | RegExp) => expectShown(me.page.getByText(text).first());

test("a new board takes the workflow that is chosen, and the editor imports one of Kandev's", async () => {
  const { page, sluice } = me;
  await me.admit();
  await page.goto(`${sluice.url}/?view=new-board`);
  await page.getByLabel(/path or URL/i).fill(createRepository(scratchFolder(sluice.folder)));
  await page.getByLabel('Key', { exact: true }).fill('KAN');
  await page.getByRole('radio', { name: /^Kanban A title is enough/ }).check();
  await expectAccessible(page);
  await me.button('Create board').click();
  await page.waitForURL(/step=checks/);

  await page.goto(`${sluice.url}/?view=settings&board=KAN&page=workflow`);
  await expectText('id: kanban');
  await page.locator('input[type=file]').setInputFiles(join(ROOT, 'server/test/support/kandev.yaml'));
  const dialog = page.getByRole('dialog', { name: 'Which workflow?' });
  await dialog.getByLabel('Workflow', { exact: true }).selectOption({ label: 'Second opinion' });
  await dialog.getByRole('button', { name: 'Import' }).click();
  await expectText('id: second-opinion');
});

test('a card that needs its pull request asks for it, and says why it cannot be opened', async () => {
  const workflowYaml = 'id: early\nlanes: [{id: backlog, name: Backlog, exit: [committed, published]}, {id: done}]';
  const settings = { delivery: { by: 'pull_request' } };
  const board = await TestBoard.create(me.sluice, { workflowYaml, settings });
  const id = await board.card();
  commit((await must(board.person.claim(id))).worktree, GOOD_CHANGE);
  await board.person.move(id, 'done');

  await me.open(board, id);
  await expectShown(me.section('Ready for its pull request'));
  await me.section('Ready for its pull request').getByRole('button', { name: 'Open pull request' }).click();
  await expectShown(me.section('A gate needs a person').getByText('is connected to no forge'));
});
