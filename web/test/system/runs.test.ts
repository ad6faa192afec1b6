import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { TestBoard } from '../../../server/test/support/board.js';
import { Latch } from '../../../server/test/support/latch.js';
import { READY, scene } from '../../../server/test/support/scenes.js';
import { expectAccessible, expectGone, expectShown, Visitor } from '../support/visitor';

const me = new Visitor();

const transcript = () => me.page.getByRole('log');
const callout = (name: string) => me.page.getByRole('region', { name, exact: true });

async function openCardPlaying(...turns: object[][]) {
  const board = await TestBoard.create(me.sluice, { script: [scene('dev', ...turns)] });
  const id = await board.card(READY);
  await me.open(board, id);
  return { board, id };
}

test("permissions and a question are answered on the card and at the transcript's end, where a run is also stopped and retried", async () => {
  await openCardPlaying(
    [
      { say: 'I will look **first**.' },
      { write: 'src/discount.js', text: 'one\ntwo\n' },
      { run: 'sort src/total.js', ask: true },
      { run: 'curl --version # \u202E', ask: true },
      { say: 'Which currency?' },
    ],
    [{ say: 'Euros it is.' }, { run: 'echo last', ask: true }],
  );
  const request = callout('The agent asks permission');
  await expectShown(request.getByText('sort src/total.js'));
  await me.button('Allow').click();
  await expectShown(request.getByText('curl --version # U+202E'));

  await me.page.keyboard.press('r');
  await expectShown(transcript().getByText('I will look first.'));
  await expectShown(transcript().getByText('src/discount.js +2'));
  expect(me.page.url()).toMatch(/view=run.*run=1/);
  await expectAccessible(me.page);
  await me.button('Deny').click();
  await expectShown(callout('The agent asks').getByText('Which currency?'));
  await me.page.getByLabel('Answer').fill('Euros');
  await me.button('Send answer').click();
  await expectShown(transcript().getByText('Euros it is.'));

  expect(await me.button('Prompt').first().getAttribute('aria-expanded')).toBe('false');
  await transcript().getByRole('button', { name: '1 edit, 2 commands · 1 failed' }).click();
  await transcript().getByRole('button', { name: 'sort src/total.js' }).click();
  await expectShown(transcript().getByText('export const total'));

  await me.button('Stop').click();
  await expectGone(request);
  await callout('Stopped').getByRole('button', { name: 'Retry' }).click();
  await me.page.waitForURL(/run=2/);
  await expectShown(request.getByText('sort src/total.js'));
});

test("a message reaches a live run, and the run's cost is shown as unknown", async () => {
  const latch = await Latch.create();
  await openCardPlaying([{ spend: { tokens: 12_345 } }, { run: latch.command }], [{ say: 'In cents, then?' }]);
  await latch.reached();
  await me.tab('Runs');

  await me.section('Runs').getByLabel('Message').fill('Count in cents.');
  await me.button('Interrupt and send').click();

  await expectShown(me.section('Runs').getByLabel('Answer'));
  await expectShown(transcript().getByText('In cents, then?'));
  await expectShown(me.section('Runs').getByText('12.3K tokens · cost unknown').first());
  await expectAccessible(me.page);
});

test('a long transcript follows its end until it is scrolled up, and a reconnect fills the gap', async () => {
  const [first, second, last] = [await Latch.create(), await Latch.create(), await Latch.create()];
  const flood = { stream: `${'word '.repeat(400)}\n\n`, times: 1000 };
  const sockets: { close: () => Promise<void> }[] = [];
  let isOffline = false;
  await me.page.routeWebSocket(
    /graphql/,
    (socket) => void (isOffline ? socket.close() : sockets.push(socket.connectToServer())),
  );
  const wait = ({ command }: Latch) => ({ run: command });
  await openCardPlaying([
    { say: 'The start.' },
    flood,
    { say: 'One.' },
    wait(first),
    flood,
    { say: 'Two.' },
    wait(second),
    { say: 'Three.' },
    wait(last),
  ]);
  await me.panel.getByRole('link', { name: 'Watch the run' }).click();
  await expectShown(transcript().getByText('One.'));
  expect(await transcript().locator('*').count()).toBeLessThan(100);

  const askedForEarlier = me.page.waitForRequest((request) => request.postData()?.includes('"before":') === true);
  await transcript().hover();
  await me.page.mouse.wheel(0, -1_000_000);
  await askedForEarlier;
  await me.button('Go to the start').click();
  await expectShown(transcript().getByText('The start.'));
  first.open();
  await second.reached();
  await expectShown(transcript().getByText('The start.'));
  await me.button('Go to the end').click();
  await expectShown(transcript().getByText('Two.'));

  isOffline = true;
  for (const socket of sockets) await socket.close();
  await expectShown(me.page.getByText('Offline.'));
  second.open();
  await last.reached();
  isOffline = false;
  await expectShown(transcript().getByText('Three.'));
});

test('a card that is out of budget says so, and can be rolled back to a checkpoint that appeared by itself', async () => {
  const latch = await Latch.create();
  const { board, id } = await openCardPlaying(
    [{ run: latch.command }, { write: 'first.txt', text: '1' }],
    [{ write: 'second.txt', text: '2' }, { spend: { tokens: 9, usd: 30 } }, { pause: 3600 }],
  );
  await me.tab('Runs');
  await latch.reached();
  latch.open();
  await expectShown(me.section('The budget is used up').first().getByText('$30.00'));
  await expectShown(me.button('Roll back to checkpoint 2'));

  await me.button('Roll back to checkpoint 1').click();
  const dialog = me.page.getByRole('dialog');
  await dialog.getByRole('button', { name: 'Roll back' }).click();
  await expectGone(dialog);

  const { worktree } = await board.person.claim(id);
  expect(['first.txt', 'second.txt'].map((name) => existsSync(join(worktree, name)))).toEqual([true, false]);
});
