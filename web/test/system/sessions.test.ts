import { join } from 'node:path';
import { must, TestBoard } from '../../../server/test/support/board.js';
import { commit, git, GOOD_CHANGE } from '../../../server/test/support/repository.js';
import { scene } from '../../../server/test/support/scenes.js';
import { writeFiles } from '../../../server/test/support/scratch.js';
import { Reporter } from '../../../server/test/support/sessions.js';
import { expectAccessible, expectGone, expectShown, Visitor } from '../support/visitor.js';

const visitor = new Visitor({ program: 'chromium' });

const rows = (who = visitor) => who.page.getByRole('region', { name: 'Sessions' }).getByRole('link');
const row = (text, who = visitor) => rows(who).filter({ hasText: text });
const dialog = () => visitor.page.getByRole('dialog').last();
const titleBecomes = (title) => visitor.page.waitForFunction((wanted) => document.title === wanted, title);

async function openSessions(client?, who = visitor) {
  await who.signIn(client);
  await who.page.goto(`${who.sluice.url}/?view=sessions`);
}

/** The server rests between two looks at the stores, and a page that regains the focus asks for another. */
async function openOnceFound(text) {
  const isMissing = () =>
    row(text)
      .waitFor({ timeout: 500 })
      .then(
        () => false,
        () => true,
      );
  while (await isMissing()) await visitor.page.evaluate(() => dispatchEvent(new Event('focus')));
  await row(text).click();
}

const SHOP = { cli_type: 'claude', cwd: '/src/shop', machine: 'laptop' };
const ASKS = { ...SHOP, tool_name: 'Bash', tool_input: { command: 'npm publish' } };

test('someone with no board connects a machine, and follows and filters its sessions', async () => {
  const { page, sluice } = visitor;
  await visitor.signIn();
  await page.getByRole('link', { name: 'Sessions' }).click();
  await expectShown(page.getByText('No sessions of your own yet'));
  await visitor.button('Connect a machine').click();
  await dialog().getByRole('textbox').fill('laptop');
  await page.keyboard.press('Enter');
  const command = await dialog().getByText('SLUICE_URL').textContent();
  const [, url, key] = /^SLUICE_URL=(\S+) SLUICE_TOKEN=(\S+) sluice hooks install$/.exec(command);
  expect(url).toBe(sluice.url);
  await visitor.button('Done').click();
  const laptop = new Reporter(url, key);

  const past = { agent: 'cursor', cwd: '/src/site', branch: 'main' };
  const sessions = Array.from({ length: 60 }, (_, n) => ({ ...past, id: `old-${n}`, title: `Old work ${n}` }));
  await laptop.upload(sessions);
  await laptop.event('a', 'UserPromptSubmit', { ...SHOP, prompt: 'Ship the <b>cart</b>', git_branch: 'cart' });
  await expectShown(row(/Ship the <b>cart<\/b> Working Claude Code · shop · cart · laptop now/));
  await laptop.event('a', 'PermissionRequest', ASKS);
  await laptop.event('b', 'UserPromptSubmit', { prompt: '修复结账', ...SHOP });
  await expectShown(row('修复结账'));
  expect((await rows().allTextContents()).slice(0, 3)).toEqual([
    expect.stringContaining('Needs approval: Bash: npm publish'),
    expect.stringContaining('修复结账'),
    expect.stringContaining('Cursor (unverified)'),
  ]);

  await visitor.button('Older').click();
  await expectShown(page.getByText('12 of 62 sessions'));
  await visitor.button('Project').click();
  await page.getByRole('menuitemcheckbox', { name: 'shop (2)' }).click();
  await visitor.button('Working 1').click();
  await page.reload();
  await expectShown(page.getByText('1 session', { exact: true }));
  await expectShown(row('修复结账'));
  await page.getByRole('searchbox').fill('cart');
  await visitor.button('Clear the filters').click();
  await expectShown(page.getByText('50 of 62 sessions'));

  let readings = 0;
  page.on('request', (request) => (readings += Number(request.postData()?.includes('query Sessions(') ?? 0)));
  const began = Date.now();
  for (let turn = 0; turn < 30; turn++)
    await laptop.event('b', 'UserPromptSubmit', { prompt: `Go on ${turn}`, ...SHOP });
  await laptop.event('b', 'Stop', SHOP);
  await expectShown(visitor.button('Done 1'));
  expect(readings).toBeLessThanOrEqual(2 + (Date.now() - began) / 1000);

  await row('修复结账').click();
  await visitor.button('Forget…').click();
  await visitor.button('Forget').click();
  await expectGone(row('修复结账'));
  await visitor.button('Connect a machine').click();
  await visitor.button('Revoke laptop').click();
  await visitor.button('Revoke').click();
  await expectShown(page.getByText('No machine has one yet.'));
  expect(await laptop.event('a', 'Stop')).toMatchObject({ status: 401 });
});

test('a waiting session is in its owner’s inbox and notifies, and others see it only while it is shared', async () => {
  const { page, sluice } = visitor;
  const board = await TestBoard.create(sluice);
  const laptop = await Reporter.of(board.person);
  const notified = () =>
    page.evaluate(async () => {
      const shown = await (await navigator.serviceWorker.ready).getNotifications();
      return shown.map(({ title, body, data }) => ({ title, body, data }));
    });
  await page.context().grantPermissions(['notifications']);
  // Playwright makes every page believe that it has the focus.
  await page.addInitScript(() => (document.hasFocus = () => false));
  await page.setViewportSize({ width: 390, height: 780 });
  await visitor.open(board, undefined, board.person);
  await page.keyboard.press('i');
  await expectShown(page.getByText('No card needs you.'));
  const admin = await visitor.another();
  await openSessions(sluice.owner, admin);

  await laptop.event('c', 'UserPromptSubmit', { ...SHOP, prompt: 'Rotate the keys' });
  await laptop.event('c', 'PermissionRequest', ASKS);
  await titleBecomes('(1) Inbox · Sluice');
  let shown = [];
  while (shown.length === 0) shown = await notified();
  const data = { view: 'sessions', session: expect.any(String) };
  expect(shown).toEqual([{ title: 'Rotate the keys', body: 'Needs approval: Bash: npm publish', data }]);
  const address = `${sluice.url}/?${new URLSearchParams(shown[0].data)}`;
  await admin.page.goto(address);
  await expectShown(admin.panel.getByText('You have no session'));

  await page.getByRole('button', { name: /Rotate the keys/ }).click();
  await page.getByRole('link', { name: 'Open the session' }).click();
  await visitor.button('Share with a board…').click();
  await visitor.button('Share').click();
  await expectShown(row(/Rotate the keys.*member’s/, admin));
  await expectShown(admin.panel.getByText('npm publish'));
  expect(await admin.panel.getByRole('button').count()).toBe(1);
  await expectAccessible(page);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);

  await visitor.button('Make private').click();
  await expectGone(row('Rotate the keys', admin));
  await expectGone(admin.panel.getByText('npm publish'));
  await admin.page.close();

  await visitor.button('Dismiss').click();
  await titleBecomes('Sessions · Sluice');
  await laptop.event('c', 'Stop', SHOP);
  while (shown[0]?.body !== 'Done.') shown = await notified();
});

test('the owner finds a session of this machine, and makes a card of it', async () => {
  const { page, sluice } = visitor;
  const board = await TestBoard.create(sluice);
  git(board.repo, 'switch', '--create', 'discount');
  commit(board.repo, GOOD_CHANGE);
  const id = '0b7c6f1e-52f4-4a52-9d0e-3a1f0c9e7b11';
  const message = { role: 'user', content: 'Add a discount\n\nMy token is hunter2' };
  const opening = { type: 'user', sessionId: id, cwd: board.repo, gitBranch: 'discount', message };
  writeFiles(join(sluice.env.HOME, '.claude/projects/shop'), {
    [`${id}.jsonl`]: `${JSON.stringify(opening)}\n`,
    'empty.jsonl': '',
  });

  await openSessions();
  await openOnceFound('Add a discount');
  await expectShown(page.getByText(/Found on this machine: Claude Code.* 1 file skipped/));
  await expectShown(visitor.section('Resume').getByText(`cd ${board.repo} && claude --resume ${id}`));
  await expectAccessible(page);

  await visitor.button('Make a card…').click();
  await dialog().getByLabel('Board').selectOption(board.key);
  await expectShown(dialog().getByText(/1 commit/));
  await dialog().getByRole('textbox', { name: 'Title' }).fill('Discounts');
  await dialog().getByRole('textbox', { name: 'Description' }).fill('Ten percent off');
  await visitor.button('Make the card').click();
  await expectShown(visitor.card('Backlog', `${board.key}-1`));
  const card = await must(sluice.owner.get(`${board.key}-1`));
  expect(card).toMatchObject({ title: 'Discounts', description: 'Ten percent off' });
  expect(JSON.stringify(card)).not.toContain('hunter2');
  await page.goBack();
  await expectShown(visitor.panel.getByRole('link', { name: `Open ${board.key}-1` }));
});

test('the owner resumes a declared tool’s session in a terminal, leaves it, and comes back to it', async () => {
  const { page, sluice } = visitor;
  const tool = {
    id: 'parrot',
    detect: { command: 'sh' },
    sessions: { glob: '~/.parrot/*.jsonl', format: 'jsonl', fields: { id: 'id', cwd: 'cwd', title: 'title' } },
    resume: { args: ['-c', 'read line; echo "$0 in ${PWD##*/} heard $line"', '{id}'] },
  };
  writeFiles(sluice.home, { 'sessions/tools.yaml': JSON.stringify({ providers: [tool] }) });
  writeFiles(sluice.env.HOME, {
    '.parrot/p1.jsonl': `${JSON.stringify({ id: 'p1', cwd: sluice.shared, title: 'Squawk' })}\n`,
  });
  await openSessions();
  await openOnceFound(/Squawk.*parrot \(unverified\)/);
  await visitor.button('Resume here').click();
  const terminal = page.getByRole('region', { name: 'Terminal' });
  await expectShown(terminal);

  await page.goBack();
  await page.getByRole('navigation', { name: 'Open terminals' }).getByRole('link', { name: 'Squawk' }).click();
  await expectShown(terminal.getByText('Shift+Esc leaves'));
  await page.keyboard.type('hi\n');
  await expectShown(terminal.getByText('p1 in shared heard hi'));
  await expectGone(terminal.getByText('Shift+Esc leaves'));
  await visitor.button('Close the terminal').click();
  await expectShown(visitor.button('Resume here'));
  expect(await sluice.owner.request('{ terminals { id } }')).toEqual([]);
});

test('a live run is shown once, as a link to its card', async () => {
  const { page, sluice } = visitor;
  const board = await TestBoard.create(sluice, { script: [scene('backlog', [{ pause: 600 }])] });
  const id = await board.card({ title: 'Gift wrap' });
  await sluice.until(id, ({ runs }) => runs.some(({ state }) => state === 'running'));
  await openSessions(board.person);
  await expectShown(page.getByText('No sessions of your own yet'));
  await page.getByRole('link', { name: /Gift wrap/ }).click();
  await expectShown(page.getByRole('complementary', { name: `Card ${id}` }));
});
