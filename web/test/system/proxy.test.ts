import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { account, PASSWORD } from '../../../server/test/support/accounts.js';
import { must, TestBoard } from '../../../server/test/support/board.js';
import { STORY } from '../../../server/test/support/sample.js';
import { Proxy } from '../support/proxy.js';
import { expectGone, expectShown, Visitor } from '../support/visitor.js';

const proxy = new Proxy();
const me = new Visitor({
  env: { SLUICE_PUBLIC_URL: proxy.url, SLUICE_TRUSTED_PROXIES: '127.0.0.1' },
  args: proxy.browserArgs,
});

let board: TestBoard;
let email: string;
beforeAll(async () => {
  proxy.line.target = Number(new URL(me.sluice.url).port);
  board = await TestBoard.create(me.sluice);
  ({ email } = await account(me.sluice, 'teammate', { [board.key]: 'member' }));
});

const comment = () => me.panel.getByLabel('Comment', { exact: true });
const offline = () => me.page.getByText('Offline.');
const threeCards = () => Promise.all([1, 2, 3].map(() => board.card({ story: STORY })));

async function signInByPassword() {
  await me.page.getByLabel('Email').fill(email);
  await me.page.getByLabel('Password', { exact: true }).fill(PASSWORD);
  await me.button('Sign in').click();
}

/** To the top, since a lane draws only the cards that are in view. */
async function moveAll(ids: string[]) {
  for (const id of ids) await must(board.person.move(id, 'todo', { position: 0 }));
}

async function expectIn(lane: string, ids: string[]) {
  for (const id of ids) await expectShown(me.card(lane, id));
}

test('behind HTTPS and another host name, a person signs in and writes, and a reconnect keeps their draft', async () => {
  const [id, ids] = [await board.card(), await threeCards()];
  await me.page.goto(`${proxy.url}/?board=${board.key}&card=${id}`);
  await signInByPassword();
  await expectShown(me.card('Backlog', id));
  expect(await me.page.context().cookies()).toContainEqual(
    expect.objectContaining({ name: '__Host-sluice', domain: 'sluice.test', secure: true, httpOnly: true }),
  );
  await must(board.person.update(id, { title: 'Renamed by a teammate' }));
  await expectShown(me.lane('Backlog').getByText('Renamed by a teammate'));
  await me.tab('Comments');
  await comment().fill('写到一半');

  proxy.line.cut();
  await expectShown(offline());
  await moveAll(ids);
  proxy.line.isDown = false;

  await expectIn('Todo', ids);
  await expectGone(offline());
  expect(await comment().inputValue()).toBe('写到一半');
  await me.button('Comment').click();
  await me.sluice.until(id, ({ history }) => history.some(({ text }) => text.includes('写到一半')));
});

test.each([
  ['by its own pings', () => me.page.clock.runFor(20_000)],
  [
    'when the network returns',
    () => me.page.evaluate("dispatchEvent(new Event('online'))").then(() => me.page.clock.runFor(2000)),
  ],
])('the page notices a connection that was dropped in silence %s, and shows what moved', async (_, passTime) => {
  const ids = await threeCards();
  await me.page.clock.install();
  await me.signIn();
  await expectIn('Backlog', ids);
  await me.page.clock.pauseAt(Date.now() + 1000);

  proxy.line.silence();
  await moveAll(ids);
  await expectIn('Backlog', ids);
  await passTime();

  await expectShown(offline());
  await me.page.clock.resume();
  await expectIn('Todo', ids);
});

test('a tab whose code an upgrade has deleted reloads, and keeps its draft', async () => {
  const id = await board.card();
  await me.signIn();
  await me.page.goto(`${proxy.url}/?board=${board.key}&card=${id}`);
  await me.tab('Comments');
  await comment().fill('Half a thought');
  await me.page.goto(`${proxy.url}/?board=${board.key}`);
  await expectShown(me.card('Backlog', id));

  // Until the page is loaded anew, the server seems to have another build.
  let isStale = true;
  await me.page.route('**/*', (route) => {
    const type = route.request().resourceType();
    isStale &&= type !== 'document';
    if (isStale && type === 'script') return route.fulfill({ status: 404 });
    if (!isStale || route.request().url() !== `${proxy.url}/`) return route.continue();
    return route.fulfill({ body: '<script src="/_next/static/chunks/newer.js" async=""></script>' });
  });
  await me.card('Backlog', id).click();

  await me.tab('Comments');
  expect(await comment().inputValue()).toBe('Half a thought');
  expect(isStale).toBe(false);
});

test('on loopback, another port is neither sent the cookie nor can use it, but its link to a card opens', async () => {
  const id = await board.card({ title: 'Linked from elsewhere' });
  const own = me.sluice.url;
  await me.page.goto(own);
  await signInByPassword();
  await expectShown(me.card('Backlog', id));

  const html = `<a href="${own}/?board=${board.key}&card=${id}">The card</a>
    <a href="${own}/graphql?query={me{name}}">A query</a> <a href="${own}/api/artifacts/1">A file</a>
    <form method="post" enctype="text/plain" action="${own}/graphql"><button>A form</button></form>`;
  let sent = '';
  const other = createServer(({ headers }, response) => {
    sent += headers.cookie ?? '';
    response.setHeader('content-type', 'text/html').end(html);
  });
  await once(other.listen(0, '127.0.0.1').unref(), 'listening');
  const elsewhere = `http://127.0.0.1:${(other.address() as AddressInfo).port}/`;
  async function follow(text: string) {
    await me.page.goto(elsewhere);
    const answered = me.page.waitForResponse((response) => response.url().startsWith(own));
    await me.page.getByText(text).click();
    await me.page.waitForURL((url) => url.origin === own);
    return (await answered).status();
  }

  expect([await follow('A query'), await follow('A file'), await follow('A form')]).toEqual([401, 401, 403]);
  await me.page.goto(elsewhere);
  const socket = `new Promise((resolve) => Object.assign(new WebSocket('${own.replace('http', 'ws')}/graphql', 'graphql-transport-ws'),
    { onopen: () => resolve('open'), onerror: () => resolve('refused') }))`;
  expect(await me.page.evaluate(socket)).toBe('refused');
  await follow('The card');
  await expectShown(me.panel.getByRole('heading', { name: 'Linked from elsewhere' }));
  expect(sent).not.toContain('sluice_browser_');
  other.close();
});
