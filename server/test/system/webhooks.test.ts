import { Webhook } from 'standardwebhooks';
import { guardedPost } from '../../src/infra/guarded-post.js';
import { must, TestBoard } from '../support/board.js';
import { cardInDone, land } from '../support/delivery.js';
import { answering, Receiver } from '../support/receiver.js';
import { Sluice } from '../support/sluice.js';

// Every URL that is posted to here, or would be if a guard failed, leads to a receiver that the test started.

let sluice;
beforeAll(async () => {
  sluice = await Sluice.start({ SLUICE_PUBLIC_URL: 'https://sluice.example' });
});
afterAll(() => sluice.remove());

const MESSAGE = 'id type state error nextAttemptAt attempts { status ms error answer }';
const listed = (args) => Object.entries(args).map(([name, value]) => `${name}: ${JSON.stringify(value)}`);

function mutate(board, mutation, args, client = sluice.owner) {
  const result = /^test|Message$/.test(mutation) ? `WebhookMessage { ${MESSAGE} }` : 'Webhook { name secret pending }';
  return client.request(
    `mutation { ${mutation}(boardId: "${board.key}", ${listed(args)}) { ... on ${result} ... on Refusal { code message } } }`,
  );
}

const add = (board, name, url, more) => must(mutate(board, 'addWebhook', { name, url, allowPrivate: true, ...more }));

const logOf = (board, filter = {}) =>
  sluice.owner.request(`{ webhookLog(boardId: "${board.key}", ${listed(filter)}) { messages { ${MESSAGE} } next } }`);

/** A receiver has its request before the server has stored what came of it. */
async function logOnce(board, name, condition) {
  for (;;) {
    const { messages } = await logOf(board, { name });
    if (condition(messages)) return messages;
  }
}

test("a card's way to the base branch is told in order and signed, while another target hangs", async () => {
  const board = await TestBoard.create(sluice);
  const [receiver, hanging] = [await Receiver.start(), await Receiver.start(() => {})];
  await add(board, 'hanging', hanging.url);
  const input = `${receiver.url}/hook?key=a-key-in-the-url\n`;
  const { json: added } = await sluice.cli('webhook', 'add', board.key, '-', '--allow-private', '--json', { input });
  expect(added).toMatchObject({ name: '127.0.0.1', format: 'standard', events: ['*'] });

  const { id, commit } = await cardInDone(board);
  await land(board, id);
  const landed = await receiver.event('delivery.landed');

  const events = receiver.requests.map(({ body, headers }) => new Webhook(added.secret).verify(body, headers));
  const ofType = (pattern) => events.filter(({ type }) => pattern.test(type));
  expect(ofType(/moved/).map(({ data }) => data.to)).toEqual(['todo', 'dev', 'review', 'done']);
  expect(ofType(/^(card.created|gate|delivery)/).map(({ type }) => type)).toEqual([
    'card.created',
    'gate.checked',
    'gate.checked',
    'gate.reviewed',
    'delivery.ready',
    'delivery.queued',
    'gate.checked',
    'gate.checked',
    'delivery.landed',
  ]);
  expect(ofType(/run.started/).length).toBeGreaterThan(0);
  expect(ofType(/run.ended/)).toHaveLength(ofType(/run.started/).length);
  expect(landed.json.data).toMatchObject({ commit, card: { id }, landing: { proven: true } });
  expect(() => new Webhook(added.secret).verify(`${landed.body} `, landed.headers)).toThrow();
  expect((await hanging.request(1)).json.type).toBe('card.created');

  const { secret } = await mutate(board, 'rotateWebhookSecret', { name: added.name });
  expect((await sluice.cli('webhook', 'redeliver', board.key, landed.id)).stdout).toMatch(/took it: 200/);
  const again = receiver.requests.at(-1);
  expect([again.id, again.body]).toEqual([landed.id, landed.body]);
  for (const one of [secret, added.secret])
    expect(new Webhook(one).verify(again.body, again.headers)).toEqual(landed.json);

  const stored = await sluice.sql(`SELECT t::text, encode(sealed, 'escape') FROM "WebhookTarget" t`);
  const shown = await sluice.cli('webhook', 'list', board.key, '--json');
  expect(JSON.stringify([stored, shown])).not.toMatch(/whsec_|a-key-in-the-url/);
  await must(mutate(board, 'removeWebhook', { name: 'hanging' }));
});

test('a chat hears only that a card needs a person, without secrets, and no faster than it takes', async () => {
  const board = await TestBoard.create(sluice);
  const [slack, wecom] = [await Receiver.start(), await Receiver.start(answering(200, '{"errcode":93000}'))];
  expect(await add(board, 'slack', slack.url, { format: 'slack' })).toMatchObject({ secret: null });
  await add(board, 'wecom', wecom.url, { format: 'wecom' });
  await sluice.owner.request(
    `mutation { setSecret(boardId: "${board.key}", name: "A", value: "a-board-secret") { __typename } }`,
  );

  const ids = [await board.card({ title: '结账页面' }), await board.card()];
  for (const id of ids) await board.person.move(id, 'blocked', { reason: 'Is a-board-secret right?' });

  const [first, second] = [await slack.request(1), await slack.request(2)];
  expect(first.json.text).toMatch(new RegExp(`^${ids[0]} needs a person\n结账页面\n.*Is \\[secret] right`));
  expect(second.at - first.at).toBeGreaterThanOrEqual(1000);
  expect(wecom.requests.map(({ json }) => json.text.content.split('\n').at(-1))).toEqual([
    `https://sluice.example/?board=${board.key}&card=${ids[0]}`,
  ]);
  expect((await sluice.cli('webhook', 'list', board.key)).stdout).toMatch(/wecom .* off: WeCom does not know this URL/);
});

test('a failed message is retried when it is due, a 410 turns the target off, and a person can send it all again', async () => {
  const board = await TestBoard.create(sluice);
  const receiver = await Receiver.start((response, { url }) =>
    answering(503, `Cannot POST ${url}\0${'x'.repeat(9000)}`, { 'retry-after': '3600' })(response),
  );
  await add(board, 'flaky', `${receiver.url}/a-key-in-the-url`, { events: ['card.created'] });
  await board.card();
  const [first] = await logOnce(board, 'flaky', ([message]) => message.attempts.length > 0);
  expect(first).toMatchObject({ state: 'pending', attempts: [{ status: 503 }] });
  expect(first.attempts[0].answer).toMatch(/^Cannot POST \[secret]x{480}…$/);
  expect(Date.parse(first.nextAttemptAt) - Date.now()).toBeGreaterThan(3_500_000);

  await board.card();
  expect((await logOf(board)).messages[0]).toMatchObject({ attempts: [], nextAttemptAt: first.nextAttemptAt });

  receiver.answer = answering(410);
  await sluice.sql(`UPDATE "WebhookMessage" SET "dueAt" = at WHERE id = $1`, [first.id]);
  await sluice.sql(`UPDATE "WebhookTarget" SET "restsUntil" = NULL WHERE name = 'flaky'`);
  // Any change to a board has the reconciler look at once.
  await sluice.owner.request(`mutation { configureBoard(key: "${board.key}", maxRuns: 2) { __typename } }`);
  expect((await receiver.request(2)).id).toBe(first.id);
  await logOnce(board, 'flaky', (messages) => messages[1].state === 'failed');
  await board.card();
  expect((await logOf(board)).messages.map(({ state }) => state)).toEqual(['pending', 'failed']);

  receiver.answer = answering(204);
  expect(await mutate(board, 'redeliverFailed', { name: 'flaky' })).toMatchObject({ pending: 2 });
  await mutate(board, 'updateWebhook', { name: 'flaky', enabled: true });
  const [, resent] = await logOnce(board, 'flaky', (messages) => messages.every(({ state }) => state === 'sent'));
  expect(resent.attempts.map(({ status }) => status)).toEqual([503, 410, 204]);
});

test('only an admin of the whole server opens private addresses, and each attempt checks again', async () => {
  const [board, other] = [await TestBoard.create(sluice), await TestBoard.create(sluice)];
  const [admin, receiver] = [await board.client('admin'), await Receiver.start()];
  const url = `http://localhost:${receiver.port}`;
  const refusalOf = async (mutation, args) => (await mutate(board, mutation, args, admin)).error?.code;

  expect(await refusalOf('addWebhook', { url })).toBe('invalid');
  expect(await refusalOf('addWebhook', { url, allowPrivate: true })).toBe('forbidden');
  await add(board, 'inside', url);
  expect(await refusalOf('updateWebhook', { name: 'inside', url: `${url}/elsewhere` })).toBe('forbidden');
  expect(await refusalOf('updateWebhook', { name: 'inside', allowPrivate: false })).toBeUndefined();
  expect(await refusalOf('updateWebhook', { name: 'inside', allowPrivate: true })).toBe('forbidden');

  const { code, json } = await sluice.cli('webhook', 'test', board.key, 'inside', '--json');
  expect([code, json.state, json.error]).toEqual([1, 'failed', expect.stringContaining('is a loopback address')]);
  expect((await mutate(other, 'redeliverMessage', { id: json.id })).error.code).toBe('not_found');
  expect(receiver.requests).toEqual([]);
});

test('a post refuses loopback in any spelling, follows no redirect, and ends however the other side behaves', async () => {
  const [receiver, beyond] = [await Receiver.start(), await Receiver.start()];
  const usual = {
    headers: {},
    body: '{}',
    allowPrivate: true,
    timeoutMs: 10_000,
    signal: new AbortController().signal,
  };
  const post = (more, host = '127.0.0.1') =>
    guardedPost(new URL(`http://${host}:${receiver.port}`), { ...usual, ...more });

  for (const host of ['127.0.0.1', '2130706433', '0x7f.1', '[::ffff:127.0.0.1]', 'localhost']) {
    expect((await post({ allowPrivate: false }, host)).error).toMatch(/is a loopback address/);
  }
  expect(receiver.requests).toEqual([]);

  receiver.answer = answering(503, '', { 'retry-after': new Date(Date.now() + 600_000).toUTCString() });
  expect((await post()).retryAfterMs / 60_000).toBeCloseTo(10, 0);
  receiver.answer = answering(307, '', { location: beyond.url });
  expect([(await post()).status, beyond.requests]).toEqual([307, []]);
  receiver.answer = (response) => response.write('x'.repeat(100_000));
  expect((await post()).body).toHaveLength(4096);
  receiver.answer = answering(101, '', { connection: 'upgrade', upgrade: 'websocket' });
  expect(await post()).toEqual({ error: 'The connection closed with no answer.' });
  receiver.answer = (response) => response.write('begun', () => response.destroy());
  expect(await post()).toMatchObject({ status: 200, body: 'begun' });
  receiver.answer = () => {};
  expect(await post({ timeoutMs: 50 })).toEqual({ error: 'No answer in 0.05 seconds.' });
});

test('a killed server loses no message and keeps its id, and sheds and prunes what has piled up', async () => {
  const board = await TestBoard.create(sluice);
  const receiver = await Receiver.start(() => {});
  await add(board, 'slow', receiver.url, { events: ['card.created'] });
  const cards = [await board.card(), await board.card()];
  const cut = await receiver.request(1);

  await add(board, 'swamped', receiver.url, { enabled: false });
  await sluice.sql(
    `INSERT INTO "WebhookMessage" (id, "targetId", "cardId", event, at, state, "triesLeft", "dueAt")
     SELECT 'msg_' || n, t.id, $1, $2, now() - (n <= 10)::int * interval '31 days', 'pending', 8, now()
     FROM "WebhookTarget" t, generate_series(1, 5070) n WHERE name = 'swamped' ORDER BY n`,
    [cards[0], cut.body],
  );
  await sluice.stop('SIGKILL');
  receiver.answer = answering(200);
  await sluice.up();

  await receiver.request(3);
  expect(receiver.requests.map(({ json }) => json.data.card.id)).toEqual([cards[0], ...cards]);
  expect(receiver.requests[1].id).toBe(cut.id);

  const failed = async () => (await sluice.owner.request(`{ webhooks(boardId: "${board.key}") { failed } }`))[1].failed;
  while ((await failed()) !== 60);
  const first = await logOf(board, { state: 'failed' });
  const second = await logOf(board, { state: 'failed', after: first.next });
  expect(first.messages[0]).toMatchObject({ id: 'msg_70', error: 'Too many newer messages were waiting.' });
  expect([second.messages.length, second.messages.at(-1).id, second.next]).toEqual([10, 'msg_11', null]);
  expect(sluice.errors).toBe('');
});
