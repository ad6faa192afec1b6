import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { account } from '../../../server/test/support/accounts.js';
import { TestBoard } from '../../../server/test/support/board.js';
import { webShop } from '../../../server/test/support/preview.js';
import { writeFiles } from '../../../server/test/support/scratch.js';
import { expectAccessible, expectGone, expectShown, Visitor } from '../support/visitor.js';

const visitor = new Visitor();

const region = (name) => visitor.page.getByRole('region', { name, exact: true });

test('a person edits beside an agent, reloads, settles a conflict, and sees the change in the preview', async () => {
  const { page, sluice } = visitor;
  const board = await TestBoard.create(sluice, { files: webShop({}, { 'src/cart.html': '<h1>HEADING</h1>\r\n' }) });
  const { id, worktree } = await board.cardInDev();
  const stored = () => readFileSync(join(worktree, 'src/cart.html'), 'utf8');
  await visitor.open(board, id);
  await page.getByRole('link', { name: 'Workbench' }).click();

  await visitor.button('src').click();
  await visitor.button('cart.html').click();
  const editor = page.getByRole('textbox', { name: 'src/cart.html' });
  await editor.press('Control+End');
  await page.keyboard.insertText('Mine\n');
  await page.reload();
  await expectShown(editor.getByText('Mine'));
  writeFiles(worktree, { 'src/cart.html': '<h1>HEADING</h1>\r\nTheirs\r\n' });
  await editor.press('Control+s');
  await expectShown(page.getByRole('figure', { name: 'Theirs' }).getByRole('mark').getByText('Theirs'));
  expect(stored()).toContain('Theirs');
  await visitor.button('Keep mine').click();
  await expectGone(region('Editor').getByText('Unsaved'));
  expect(stored()).toBe('<h1>HEADING</h1>\r\nMine\r\n');

  await visitor.button('Start the preview').click();
  const link = region('Preview').getByRole('link');
  await expectShown(link);
  await visitor.button('Editor, SSH host and path').click();
  await page.getByRole('combobox', { name: 'Editor' }).selectOption('Zed');
  await page.getByRole('textbox', { name: 'SSH host' }).fill('me@box');
  await visitor.button('Remember').click();
  await page.reload();
  expect(await page.getByRole('link', { name: 'Open in Zed' }).getAttribute('href')).toBe(
    `zed://ssh/me@box${worktree}`,
  );
  await expectShown(region('Preview').getByText(/^ssh -N -L (\d+):localhost:\1 me@box$/));
  await expectAccessible(page);

  const [preview] = await Promise.all([page.context().waitForEvent('page'), link.click()]);
  await expectShown(preview.getByRole('heading', { name: 'Your cart' }));
  await expectShown(preview.getByText('Mine'));
  expect(await page.context().cookies(preview.url())).toEqual([]);
  await preview.close();

  await visitor.button('Change src').click();
  await page.getByRole('menuitem', { name: 'Rename…' }).click();
  await page.getByRole('textbox', { name: 'Path' }).fill('../src');
  await visitor.button('Rename').click();
  await expectShown(page.getByRole('alert').getByText('is not a path in the worktree'));
  await page.getByRole('textbox', { name: 'Path' }).fill('lib');
  await visitor.button('Rename').click();
  await expectShown(page.getByRole('textbox', { name: 'lib/cart.html' }));
  expect(existsSync(join(worktree, 'src'))).toBe(false);
});

test('a member is told whom to ask, and their open page follows the grant', async () => {
  const { page, sluice } = visitor;
  const board = await TestBoard.create(sluice);
  const id = await board.card();
  await (await account(sluice, 'teammate', { [board.key]: 'member' })).lendTo(page);
  await page.goto(`${sluice.url}/?board=${board.key}&card=${id}&view=workbench`);
  await expectShown(page.getByText('Ask owner to grant it'));

  const admin = await visitor.another();
  await admin.signIn();
  await admin.page.goto(`${sluice.url}/?board=${board.key}&view=settings&page=terminals`);
  await admin.button('Grant: teammate').click();
  await expectShown(visitor.button('package.json'));
  await visitor.button('Start the preview').click();
  await expectShown(page.getByRole('alert').getByText('.sluice/config.yaml'));

  await admin.button('Withdraw: teammate').click();
  await expectShown(page.getByText('You need the terminal permission'));
  await admin.page.close();
});
