import { must, TestBoard } from '../../../server/test/support/board.js';
import { GOOD_CHANGE } from '../../../server/test/support/repository.js';
import { expectAccessible, expectGone, expectShown, Visitor } from '../support/visitor.js';

const visitor = new Visitor({ program: 'chromium' });

const row = (cardId) => visitor.page.getByRole('listitem', { name: cardId, exact: true });
const titleBecomes = (title) => visitor.page.waitForFunction((wanted) => document.title === wanted, title);

const notifications = () =>
  visitor.page.evaluate(async () => {
    const worker = await navigator.serviceWorker.ready;
    return (await worker.getNotifications()).map(({ title, body }) => ({ title, body }));
  });

test('on a phone, a person finds what waits on two boards, approves one card and dismisses a mention', async () => {
  const { page, sluice } = visitor;
  const [shop, site] = [await TestBoard.create(sluice), await TestBoard.create(sluice)];
  const { id, commit } = await shop.cardReviewed({
    files: { ...GOOD_CHANGE, '.sluice/notes.md': 'x' },
    plan: { paths: ['**'] },
  });
  await page.setViewportSize({ width: 390, height: 780 });
  await visitor.open(shop);
  await titleBecomes(`${shop.key} · Sluice`);

  await shop.reviewer.move(id, 'done');
  const asked = await site.card({ title: '结账页面' });
  await must(site.person.update(asked, { comment: `请@Owner看一下 ![](${sluice.url}/a.png)` }));
  await titleBecomes(`(2) ${shop.key} · Sluice`);

  await page.getByRole('link', { name: 'Inbox 2' }).click();
  await row(id).getByRole('button').click();
  await expectShown(row(id).getByRole('link', { name: 'Review the changes' }));
  await expectAccessible(page);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
  await visitor.button(`Approve ${commit.slice(0, 7)}`).click();
  await expectGone(row(id));
  expect((await sluice.owner.history(id)).map(({ text }) => text).join()).toMatch(/approv/i);

  await page.keyboard.press('j');
  await expectShown(row(asked).getByText('请@Owner看一下 [image]'));
  await visitor.button('Dismiss').click();
  await titleBecomes('Inbox · Sluice');
  await expectShown(page.getByText('No card needs you.'));
});

test('an inbox holds only the boards that its person can see, and only their own mentions', async () => {
  const { sluice } = visitor;
  const [mine, other] = [await TestBoard.create(sluice), await TestBoard.create(sluice)];
  const lead = await mine.client('member', 'lead');
  const [here, there] = [await mine.card(), await other.card()];
  const heard = sluice.subscribe('subscription { inboxChanged { news { cardId text } } }', {}, lead.token);
  await heard.next();

  await must(other.person.move(there, 'blocked', { reason: 'Elsewhere' }));
  await must(other.person.update(there, { comment: '@lead' }));
  await must(mine.person.update(here, { comment: 'For @lead' }));
  await must(mine.person.move(here, 'blocked', { reason: 'No designs yet' }));

  expect((await heard.next()).value.data.inboxChanged.news).toEqual({ cardId: here, text: 'member: For @lead' });
  expect((await heard.next()).value.data.inboxChanged.news.text).toMatch(/^Blocked: .*No designs yet/);
  await heard.return();
  const read = '{ inbox { count waits { card { id } } mentions { id cardId } } }';
  const inbox = await lead.request(read);
  expect(inbox).toMatchObject({ count: 2, waits: [{ card: { id: here } }], mentions: [{ cardId: here }] });

  expect(await (await mine.client('viewer')).request(read)).toMatchObject({ count: 0, waits: [] });

  const dismiss = 'mutation ($ids: [ID!]!) { dismissMentions(ids: $ids) { ... on Dismissal { count } } }';
  expect(await mine.person.request(dismiss, { ids: [inbox.mentions[0].id] })).toEqual({ count: 0 });
  await must(mine.person.move(here, 'backlog', { reason: 'The designs are in' }));
  expect(await lead.request(read)).toMatchObject({ count: 1, waits: [] });
});

test('a tab in the background shows a notification once its person has asked for them', async () => {
  const { page, sluice } = visitor;
  const board = await TestBoard.create(sluice);
  const id = await board.card({ title: 'Gift wrap' });
  await page.context().grantPermissions(['notifications']);
  // Playwright makes every page believe that it has the focus.
  await page.addInitScript(() => (document.hasFocus = () => false));
  await visitor.open(board, undefined, await board.client('member', 'lead'));
  await page.keyboard.press('i');
  await visitor.button('Stop notifications').click();
  await must(board.person.update(id, { comment: 'Unheard, @lead' }));
  await titleBecomes('(1) Inbox · Sluice');

  await visitor.button('Notify me').click();
  await expectShown(visitor.button('Stop notifications'));
  await must(board.person.move(id, 'blocked', { reason: 'No paper' }));
  await expectShown(row(id).getByText('Blocked · member: No paper'));

  let shown = [];
  while (shown.length === 0) shown = await notifications();
  expect(shown).toEqual([{ title: `${id} Gift wrap`, body: expect.stringContaining('No paper') }]);
});

test('the palette finds a card and runs commands, and the chosen theme stays', async () => {
  const { page, sluice } = visitor;
  const board = await TestBoard.create(sluice);
  const id = await board.card({ title: '免运费' });
  await visitor.open(board);
  const choose = async (text, option) => {
    await page.keyboard.press('Control+k');
    await page.getByRole('combobox', { name: 'Search or run a command' }).fill(text);
    await expectShown(page.getByRole('option', { name: option, selected: true }));
    await page.keyboard.press('Enter');
    await expectGone(page.getByRole('option').first());
  };

  await page.keyboard.press('?');
  await expectShown(page.getByRole('dialog').getByText('Go to the inbox'));
  await expectAccessible(page);
  await page.keyboard.press('Escape');
  await page.keyboard.press('Control+k');
  await expectShown(page.getByRole('option', { name: 'New card' }));
  await expectAccessible(page);
  await page.keyboard.press('Escape');

  await choose('运费', '免运费');
  await expectShown(visitor.panel.getByText(id).first());
  await choose('dark', 'Dark theme');
  // A command runs only once the palette has closed.
  await page.waitForFunction(() => localStorage.theme);
  await page.reload();
  await expectShown(visitor.panel);
  expect(await page.evaluate(() => getComputedStyle(document.body).backgroundColor)).toBe('rgb(14, 15, 17)');
});

test('what is typed before a dialog has arrived reaches it, even in a browser that forbids storage', async () => {
  const { page, sluice } = visitor;
  await page.addInitScript(() => {
    for (const shelf of ['localStorage', 'sessionStorage']) {
      Object.defineProperty(window, shelf, {
        get() {
          throw new DOMException('Forbidden', 'SecurityError');
        },
      });
    }
  });
  await visitor.open(await TestBoard.create(sluice));
  let release;
  const released = new Promise((resolve) => (release = resolve));
  await page.route('**/_next/**', (route) => released.then(() => route.continue()));

  await page.keyboard.type('cFix the');
  release();
  const title = page.getByLabel('Title');
  await expectShown(title);
  await page.keyboard.type(' inbox');

  expect(await title.inputValue()).toBe('Fix the inbox');
});
