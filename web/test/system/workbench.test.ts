import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { createServer } from 'node:net';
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
  await expectShown(region('Preview').getByText(/^ssh -N -L (\d+):localhost:\1 -L (\d+):localhost:\2 me@box$/));
  await expectAccessible(page);

  const [tab] = await Promise.all([page.context().waitForEvent('page'), link.click()]);
  await expectShown(tab.frameLocator('iframe').getByRole('heading', { name: 'Your cart' }));
  await expectShown(tab.frameLocator('iframe').getByText('Mine'));
  await tab.close();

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

/** It notes each request with its cookies, and at a click tries several ways to its own port on Sluice's host. */
const PRYING = `import { appendFileSync } from 'node:fs';
import { createServer } from 'node:http';
const there = 'http://127.0.0.1:' + process.env.PORT;
createServer(({ url, headers }, response) => {
  appendFileSync('requests.txt', url + ' ' + (headers.cookie ?? '') + '\\n');
  if (url !== '/') return response.writeHead(204).end();
  response.writeHead(200, { 'content-type': 'text/html', 'set-cookie': 'own=1' }).end(\`<base href="\${there}">
    <button onclick="pry()">Pry</button> <iframe src="/frame"></iframe>
    <script>async function pry() {
      window.open('/popup');
      try { top.location = '/top' } catch {}
      await fetch('/fetch', { mode: 'no-cors', credentials: 'include' });
      await fetch(location.origin + '/own');
      document.body.append('Tried');
    }</script>\`);
}).listen(process.env.PORT, '127.0.0.1');
`;

test("a preview's script cannot lead the browser to give it Sluice's cookie, and keeps its own", async () => {
  const { page, sluice } = visitor;
  const board = await TestBoard.create(sluice, { files: webShop({}, { 'serve.js': PRYING }) });
  const { id, worktree } = await board.cardInDev();
  await visitor.admit();
  await page.goto(`${sluice.url}/?board=${board.key}&card=${id}&view=workbench`);
  await visitor.button('Start the preview').click();
  const [tab] = await Promise.all([page.context().waitForEvent('page'), region('Preview').getByRole('link').click()]);

  const preview = tab.frameLocator('iframe');
  await preview.getByRole('button').click({ noWaitAfter: true });
  await expectShown(preview.getByText('Tried'));
  const requests = readFileSync(join(worktree, 'requests.txt'), 'utf8').split('\n');
  expect(requests.filter((one) => one.includes('sluice'))).toEqual([]);
  expect(requests).toEqual(expect.arrayContaining(['/frame ', '/fetch ', '/own own=1']));
  // Nor can it answer in the place of the page that frames it.
  for (const host of ['127.0.0.1', '::1'])
    await expect(once(createServer().listen(Number(new URL(tab.url()).port), host), 'listening')).rejects.toThrow();
  await tab.close();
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
