import { must, TestBoard } from '../../../server/test/support/board.js';
import { STORY, workflowWithDevLimit } from '../../../server/test/support/sample.js';
import { expectGone, expectShown, Visitor } from '../support/visitor';

const me = new Visitor();

// These two come first, while the server has no board.
test('a stranger is told how to sign in', async () => {
  await me.page.goto(me.sluice.url);

  await expectShown(me.page.getByText('Nobody has an account here yet'));
  await expectShown(me.page.getByText('sluice login'));
});

test('with no board it says how to make one, and then shows the first', async () => {
  await me.signIn();
  await expectShown(me.page.getByText('sluice board create'));

  const board = await TestBoard.create(me.sluice, { workflowYaml: workflowWithDevLimit(2) });
  await me.button('Look again').click();

  await expectShown(me.page.getByRole('heading', { name: board.key }));
  await expectShown(me.lane('Dev').getByRole('heading', { name: 'Dev 0 / 2' }));
  const last = await me.lane('Blocked').boundingBox();
  expect(last!.x + last!.width).toBeLessThanOrEqual(1280);
});

test('a refused card keeps its draft, and opens once it is corrected', async () => {
  const board = await TestBoard.create(me.sluice);
  await me.open(board);

  await me.page.keyboard.press('c');
  await me.page.getByLabel('Title').fill('long '.repeat(500));
  await me.page.getByLabel('Description').fill('For the spring sale.');
  await me.button('Create card').click();
  await expectShown(me.page.getByRole('dialog').getByRole('alert').getByText(/title/));

  await me.page.getByLabel('Title').fill('Add coupons');
  await me.page.keyboard.press('Enter');
  await expectShown(me.section('Description').getByText('For the spring sale.'));
});

test("an input method's Enter and Escape neither submit nor close the form", async () => {
  const board = await TestBoard.create(me.sluice);
  await me.open(board);
  await me.button('New card').click();
  const title = me.page.getByLabel('Title');
  await title.focus();

  const input = await me.page.context().newCDPSession(me.page);
  await input.send('Input.imeSetComposition', { text: 'zhekou', selectionStart: 6, selectionEnd: 6 });
  for (const key of ['Enter', 'Escape']) {
    await input.send('Input.dispatchKeyEvent', { type: 'rawKeyDown', key, windowsVirtualKeyCode: 229 });
  }
  await input.send('Input.insertText', { text: '折扣' });
  await title.press('Enter');

  await expectShown(me.lane('Backlog').getByText('折扣'));
  expect((await board.person.search(board.key)).cards).toMatchObject([{ title: '折扣' }]);
});

test("another client's changes appear without the board being read again", async () => {
  const board = await TestBoard.create(me.sluice);
  await me.open(board);
  const requests: string[] = [];
  me.page.on('request', (request) => requests.push(request.postData() ?? ''));

  const id = await board.card({ story: STORY });
  await expectShown(me.card('Backlog', id));
  await must(board.person.move(id, 'todo'));

  await expectShown(me.card('Todo', id));
  await expectShown(me.page.getByRole('heading', { name: 'Backlog 0' }));
  expect(requests.filter((body) => body.includes('lanes'))).toEqual([]);
});

test('a long lane shows more on request', async () => {
  const board = await TestBoard.create(me.sluice);
  for (let count = 0; count < 52; count++) await board.card();
  await me.open(board);
  await expectShown(me.page.getByRole('heading', { name: 'Backlog 52' }));
  expect(await me.lane('Backlog').getByRole('link').count()).toBe(50);

  await me.button('Show more').click();

  await expectShown(me.card('Backlog', `${board.key}-52`));
  await expectGone(me.button('Show more'));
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
