import type { Page, WebSocketRoute } from 'playwright-core';
import { must, TestBoard } from '../../../server/test/support/board.js';
import { commit, SHOP } from '../../../server/test/support/repository.js';
import { STORY, workflowWithDevLimit } from '../../../server/test/support/sample.js';
import { scene } from '../../../server/test/support/scenes.js';
import { expectAccessible, expectGone, expectShown, Visitor } from '../support/visitor';

const me = new Visitor();

/** The text of each GraphQL request that the page sends from now on. */
function requestsOf(page: Page) {
  const requests: string[] = [];
  page.on('request', (request) => requests.push(request.postData() ?? ''));
  return requests;
}

const address = () => Object.fromEntries(new URL(me.page.url()).searchParams);

async function press(...keys: string[]) {
  for (const key of keys) await me.page.keyboard.press(key);
}

/** Opens a picker by its key, and chooses. */
async function pick(key: string, option: string) {
  await press(key);
  await me.page.getByRole('dialog').getByRole('combobox').fill(option);
  await expectShown(me.page.getByRole('option', { name: option, selected: true }));
  await press('Enter');
  await expectShown(me.page.locator('[data-tile]:focus'));
}

test('a stranger is told how to sign in', async () => {
  await me.page.goto(me.sluice.url);

  await expectShown(me.page.getByText('Nobody has an account here yet'));
  await expectShown(me.page.getByText('sluice login'));
});

test('all six lanes fit a laptop, with their counts and limits', async () => {
  const board = await TestBoard.create(me.sluice, { workflowYaml: workflowWithDevLimit(2) });
  await me.open(board);

  await expectShown(me.page.getByRole('heading', { name: board.key }));
  await expectShown(me.lane('Dev').getByRole('heading', { name: 'Dev 0 / 2' }));
  const last = await me.lane('Blocked').boundingBox();
  expect(last!.x + last!.width).toBeLessThanOrEqual(1280);
});

test("an open board shows its repository's new lanes, and says why a broken file is not used", async () => {
  const withLanes = (name: string) => ({
    '.sluice/workflow.yaml': `id: own\nlanes:\n- id: first\n  name: Backlog\n- id: ${name}\n- id: last\n`,
  });
  const board = await TestBoard.create(me.sluice, { files: { ...SHOP, ...withLanes('draft') } });
  const id = await board.card();
  await must(board.person.move(id, 'draft'));
  await me.open(board);

  commit(board.repo, withLanes('write'));
  await expectShown(me.card('write', id));
  await expectGone(me.lane('draft'));
  commit(board.repo, withLanes('last'));
  await expectShown(me.page.getByText('.sluice/workflow.yaml:6:3: lanes[2].id is already the id of another lane'));
});

test('a new card keeps its draft through a refusal and a reload, and opens once it is corrected', async () => {
  const board = await TestBoard.create(me.sluice);
  await me.open(board);
  const form = me.page.getByRole('dialog');

  await me.button('Write the first card').click();
  await form.getByLabel('Title').fill('long '.repeat(500));
  await form.getByLabel('Description').fill('For the spring sale.');
  await form.getByLabel('Labels').fill('结账，bug');
  await form.getByLabel('Priority').selectOption('High');
  await form.getByLabel('Assignee').selectOption({ label: 'member' });
  await me.button('Create card').click();
  await expectShown(form.getByRole('alert').getByText(/title/));
  await expectAccessible(me.page);

  await me.page.reload();
  await me.lane('Backlog').waitFor();
  await press('c');
  await form.getByLabel('Title').fill('Add coupons');
  await press('Enter');

  await expectShown(me.panel.getByText('For the spring sale.'));
  await expectShown(me.lane('Backlog').getByRole('link', { name: /high priority 结账, bug member Add coupons/ }));
});

test('an input method neither submits a form, nor closes it, nor searches for its letters', async () => {
  const board = await TestBoard.create(me.sluice);
  const other = await board.card();
  await me.open(board);
  await me.page.clock.install();
  const requests = requestsOf(me.page);
  const input = await me.page.context().newCDPSession(me.page);
  async function compose(text: string) {
    await input.send('Input.imeSetComposition', { text: 'zhekou', selectionStart: 6, selectionEnd: 6 });
    for (const key of ['Enter', 'Escape']) {
      await input.send('Input.dispatchKeyEvent', { type: 'rawKeyDown', key, windowsVirtualKeyCode: 229 });
    }
    await me.page.clock.runFor(1000);
    await input.send('Input.insertText', { text });
  }

  await press('/');
  await compose('折扣');
  await expectGone(me.card('Backlog', other));
  await me.button('New card').click();
  await me.page.getByRole('dialog').getByLabel('Title').focus();
  await compose('折扣码');
  await press('Enter');

  await expectShown(me.lane('Backlog').getByText('折扣码'));
  expect(address().q).toBe('折扣');
  expect(requests.filter((body) => body.includes('zhekou'))).toEqual([]);
});

test("two people see each other's changes, and neither loads the board again", async () => {
  const board = await TestBoard.create(me.sluice);
  const [first, second] = [await board.card({ story: STORY }), await board.card()];
  const reviewer = await board.client('member', '评审员');
  await me.open(board);
  const teammate = await me.another();
  await teammate.open(board, undefined, reviewer);
  const requests = [requestsOf(me.page), requestsOf(teammate.page)];

  await me.card('Backlog', second).focus();
  await pick('a', '评审员');
  await pick('p', 'Urgent');
  await expectShown(teammate.lane('Backlog').getByRole('link', { name: /urgent priority 评审员/ }));

  await teammate.card('Backlog', first).press('Shift+L');
  await expectShown(me.card('Todo', first));
  await expectShown(me.page.getByRole('heading', { name: 'Backlog 1' }));

  await press('x');
  await expectGone(teammate.card('Backlog', second));
  await expectAccessible(me.page);
  await me.page.getByRole('button', { name: 'Undo' }).click();
  await expectShown(teammate.card('Backlog', second));

  await must(board.person.update(second, { story: STORY }));
  await expectShown(me.card('Backlog', second).getByRole('img', { name: 'story met' }));
  expect(requests.flat().filter((body) => body.includes('query Lanes'))).toEqual([]);
  await teammate.page.close();
});

test('filters live in the address, outlast an open card, and hold for live changes', async () => {
  const board = await TestBoard.create(me.sluice);
  const [bug, plain] = [await board.card({ labels: ['bug, 100%'] }), await board.card({ title: 'Gift cards' })];
  await me.open(board);

  await me.button('Label').click();
  await me.page.getByRole('menuitemcheckbox', { name: 'bug, 100%' }).click();
  await expectGone(me.card('Backlog', plain));
  await me.card('Backlog', bug).click();
  await me.button('Close').click();
  await me.page.reload();
  await expectShown(me.button('Label: bug, 100%'));

  const stranger = await board.card();
  await must(board.person.update(plain, { labels: ['bug, 100%'] }));
  await must(board.person.update(bug, { labels: [] }));
  await expectShown(me.card('Backlog', plain));
  await expectGone(me.card('Backlog', bug));
  await expectGone(me.card('Backlog', stranger));

  const requests: string[] = [];
  me.page.on('request', (request) => requests.push(request.postData() ?? ''));
  await must(board.person.update(plain, { title: 'Vouchers' }));
  await expectShown(me.card('Backlog', plain).getByText('Vouchers'));
  await must(board.person.update(bug, { labels: ['bug, 100%'] }));
  await expectShown(me.card('Backlog', bug));
  expect(requests.filter((body) => body.includes('query Match') && body.includes(`"${plain}"`))).toEqual([]);
  await must(board.person.update(bug, { labels: [] }));

  await me.card('Backlog', plain).press('x');
  await expectShown(me.page.getByText('No card matches'));
  await me.button('Archived').click();
  await expectShown(me.card('Backlog', plain).getByText('Archived'));
  expect(address()).toEqual({ board: board.key, label: 'bug%2C 100%25', archived: 'yes' });

  await me.button('Clear').click();
  await expectShown(me.card('Backlog', stranger));
  await me.page.goBack();
  await expectGone(me.card('Backlog', stranger));
});

test('a long lane holds few tiles, pages as it scrolls, and shows a card that a link opens', async () => {
  const board = await TestBoard.create(me.sluice);
  const ids: string[] = [];
  while (ids.length < 45) ids.push(await board.card());
  await me.open(board, ids[44]);
  await expectShown(me.card('Backlog', ids[44]));
  await me.button('Close').click();
  await expectShown(me.page.getByRole('heading', { name: 'Backlog 45' }));

  await me.card('Backlog', ids[0]).focus();
  await press(...Array<string>(24).fill('j'));
  await expectShown(me.card('Backlog', ids[25]));
  await press(...Array<string>(10).fill('ArrowDown'));

  await expectShown(me.page.locator(`#${ids[34]}:focus`));
  await me.page.waitForFunction(() => document.activeElement!.getBoundingClientRect().bottom < innerHeight);
  await expectGone(me.card('Backlog', ids[15]));
  expect(await me.lane('Backlog').getByRole('link').count()).toBeLessThan(20);
});

test('waiting cards tell their turn, and a paused board says so', async () => {
  const script = [scene('backlog', [{ run: 'sleep 600' }])];
  const board = await TestBoard.create(me.sluice, { script, maxRuns: 1 });
  const [running, next, last] = [await board.card(), await board.card(), await board.card()];
  await me.open(board);
  await expectShown(me.card('Backlog', last).getByText('2nd in the queue'));

  await me.card('Backlog', last).press('Shift+K');
  await expectShown(me.card('Backlog', next).getByText('2nd in the queue'));

  await me.button('Pause the board').click();
  await expectShown(me.page.getByText('The board is paused.'));
  await must(board.person.steer('stop', running));
  await expectShown(me.card('Backlog', running).getByRole('img', { name: 'Needs a person' }));
  await expectShown(me.card('Backlog', last).getByText('Waiting for the board to be resumed'));
  await expectAccessible(me.page);

  await me.button('Resume the board').click();
  await expectShown(me.card('Backlog', last).getByText('is working'));
  await me.button('Pause the board').click();
  await expectShown(me.button('Resume the board'));
  await must(board.person.steer('stop', last));
});

test('the keyboard opens and closes a card, and the back button returns to it', async () => {
  const board = await TestBoard.create(me.sluice);
  const [first, second] = [await board.card(), await board.cardInTodo()];
  await me.open(board);

  await me.card('Backlog', first).press('ArrowRight');
  await me.page.keyboard.press('Enter');
  await expectShown(me.section('Plan'));
  expect(new URL(me.page.url()).search).toBe(`?board=${board.key}&card=${second}`);

  await me.page.keyboard.press('Escape');
  await expectGone(me.panel);
  expect(await me.page.locator(':focus').textContent()).toContain(second);
  await me.page.goBack();
  await expectShown(me.section('Plan'));
});

test('a viewer sees the card, and nothing that would change it', async () => {
  const board = await TestBoard.create(me.sluice);
  await me.open(board, await board.card(), await board.client('viewer'));
  await expectShown(me.section('Gates').getByText('The card has no story.'));

  expect(await me.page.getByRole('button', { name: /New card|Move/ }).count()).toBe(0);
  expect(await me.page.locator('textarea, [draggable=true]').count()).toBe(0);
});

test('a board whose base has no checks says so', async () => {
  const board = await TestBoard.create(me.sluice, { files: { 'README.md': 'Empty' } });
  const trouble = await me.sluice.owner.request(`{ checksTrouble(key: "${board.key}") }`);

  await me.open(board);

  await expectShown(me.page.getByRole('status').getByText(trouble));
});

test('after a dropped connection, what was missed is replayed', async () => {
  const board = await TestBoard.create(me.sluice);
  const id = await board.card({ story: STORY });
  const sockets: WebSocketRoute[] = [];
  let isCut = false;
  await me.page.routeWebSocket('**/graphql', (socket) =>
    isCut ? socket.close() : sockets.push(socket.connectToServer(), socket),
  );
  await me.open(board);
  await expectShown(me.card('Backlog', await board.card()));
  const requests = requestsOf(me.page);

  isCut = true;
  await Promise.all(sockets.map((socket) => socket.close()));
  await expectShown(me.page.getByText('Offline.'));
  await must(board.person.move(id, 'todo'));
  isCut = false;

  await expectShown(me.card('Todo', id));
  expect(requests.filter((body) => body.includes('query Lanes'))).toEqual([]);
});

test('after the server restarts, the board catches up and is live again', async () => {
  const board = await TestBoard.create(me.sluice);
  const id = await board.card();
  await me.open(board, id);
  await expectShown(me.section('Gates'));

  await me.sluice.stop();
  await expectShown(me.page.getByText('Offline.'));
  await me.page.context().setOffline(true);
  await me.sluice.up('--port', new URL(me.sluice.url).port);
  await must(board.person.update(id, { title: 'Renamed meanwhile' }));
  await me.page.context().setOffline(false);

  await expectShown(me.lane('Backlog').getByText('Renamed meanwhile'));
  await expectShown(me.panel.getByRole('heading', { name: 'Renamed meanwhile' }));
  await expectGone(me.page.getByText('Offline.'));
  await expectShown(me.card('Backlog', await board.card()));
});
