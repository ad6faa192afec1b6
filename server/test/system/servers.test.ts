import { once } from 'node:events';
import { Redis } from 'ioredis';
import { account, CookieClient, PASSWORD } from '../support/accounts.js';
import { must, TestBoard } from '../support/board.js';
import { GraphqlClient, McpClient } from '../support/clients.js';
import { Latch } from '../support/latch.js';
import { scene } from '../support/scenes.js';
import { Team } from '../support/team.js';

let team, one, two;
beforeAll(async () => {
  team = await Team.start();
  [one, two] = team.servers;
});
afterAll(() => team.remove());

const ask = (server, operation, variables) => must(server.owner.request(operation, variables));

/** A subscription on one server. `next` skips the messages that do not meet its condition. */
function watch({ url }, subscription, token?) {
  const messages = team.subscribe(`subscription { ${subscription} }`, {}, token, url);
  const next = async (condition = () => true) => {
    const [message] = Object.values((await messages.next()).value.data);
    return condition(message) ? message : next(condition);
  };
  return { next, end: () => messages.return() };
}

const watchBoard = (server, key, after = '') =>
  watch(
    server,
    `cardChanged(boardId: "${key}", after: "${after}") { cursor replays boardChanged change card { id lane } }`,
  );

const cursorOn = async (server, key) => (await ask(server, `{ board(key: "${key}") { cursor } }`)).cursor;

test('what one server changes of a board and its secrets, the other has by the next request', async () => {
  const { key } = await TestBoard.create(team);
  const configure = (server, settings) =>
    ask(
      server,
      `mutation ($settings: JSON) { configureBoard(key: "${key}", settings: $settings) { ... on Refusal { code message } } }`,
      {
        settings,
      },
    );
  const read = (server) => ask(server, `{ board(key: "${key}") { paused settings } }`);
  const secrets = (server) => ask(server, `{ secrets(boardId: "${key}") { name } }`);
  await Promise.all([one, two].flatMap((server) => [read(server), secrets(server)]));

  await ask(one, `mutation { pauseBoard(key: "${key}") { ... on Refusal { code message } } }`);
  expect(await read(two)).toMatchObject({ paused: true });

  await Promise.all([configure(one, { delivery: { by: 'push' } }), configure(two, { supervision: { retries: 1 } })]);
  for (const server of [one, two])
    expect((await read(server)).settings).toMatchObject({ delivery: { by: 'push' }, supervision: { retries: 1 } });

  await ask(
    two,
    `mutation { setSecret(boardId: "${key}", name: "SHOP_KEY", value: "hunter2-hunter2") { ... on Refusal { code message } } }`,
  );
  expect(await secrets(one)).toEqual([{ name: 'SHOP_KEY' }]);
});

test('a session, its end and the count of wrong passwords hold on every server', async () => {
  const { key } = await TestBoard.create(team);
  const ada = await account(team, 'ada', { [key]: 'member' });
  const adaOn = ({ url }) => Object.assign(new CookieClient(url), { cookies: ada.cookies });
  const changes = adaOn(two).subscribe(`subscription { cardChanged(boardId: "${key}") { cursor } }`);
  await changes.next();
  const closed = changes.next().catch((closing) => closing.code);

  await adaOn(one).request(`{ me { id } }`);
  const kept = new Map(ada.cookies);
  await adaOn(one).auth('sign-out');
  ada.cookies = kept;
  expect((await adaOn(two).request('{ me { id } }')).error.code).toBe('unauthenticated');
  expect(await closed).toBe(4205);

  const guess = async ({ url }, password) =>
    (await new CookieClient(url).auth('sign-in', { email: ada.email, password })).error?.status;
  expect(await guess(two, PASSWORD)).toBeUndefined();
  for (const server of [one, two, one, two, one]) expect(await guess(server, 'not the password')).toBe(403);
  await team.redis.command('FLUSHALL');
  expect(await guess(two, PASSWORD)).toBe(429);
});

test('cards that are born on one server while the other changes the workflow all end in a lane that is there', async () => {
  const workflowOf = (first) => `id: plain\nlanes:\n  - id: ${first}\n  - id: last\n`;
  const { key } = await TestBoard.create(team, { workflowYaml: workflowOf('first-1') });
  const change = (server, revision) =>
    ask(
      server,
      `mutation ($yaml: String) { changeWorkflow(key: "${key}", revision: ${revision}, workflowYaml: $yaml) {
        ... on WorkflowChange { board { cardsLeft } } ... on Refusal { code message } } }`,
      { yaml: workflowOf(`first-${revision + 1}`) },
    );
  for (const [revision, changer, writer] of [
    [1, one, two],
    [2, two, one],
  ]) {
    let isChanging = true;
    const write = async () => {
      while (isChanging) await must(writer.owner.create(key, { title: 'Born meanwhile' }));
    };
    const changed = change(changer, revision).finally(() => (isChanging = false));
    await Promise.all([changed, write(), write()]);
    expect(await changed).toEqual({ board: { cardsLeft: 0 } });
  }

  expect(await team.sql('SELECT DISTINCT lane FROM "Card" WHERE "boardKey" = $1', [key])).toEqual([
    { lane: 'first-3' },
  ]);
});

test("one server's cursor goes on at the other, in small messages that a late one does not turn back", async () => {
  const { key } = await TestBoard.create(team);
  const cursor = await cursorOn(one, key);
  const tap = new Redis(team.redis.url);
  await tap.psubscribe('sluice:*:cards');
  const tapped = async (change) => (await Promise.all([once(tap, 'pmessageBuffer'), change()]))[0].slice(1);
  const id = `${key}-1`;
  const [, birth] = await tapped(() => must(one.owner.create(key, { title: 'Big', description: 'word '.repeat(1e4) })));
  const [channel, block] = await tapped(() => must(one.owner.move(id, 'blocked', { reason: 'Wait.' })));
  tap.disconnect();
  expect(Math.max(birth.length, block.length)).toBeLessThan(2000);

  const changes = watchBoard(two, key, cursor);
  expect(await changes.next()).toMatchObject({ replays: true, cursor });
  expect([await changes.next(), await changes.next()]).toMatchObject([{ change: 'created' }, { change: 'moved' }]);
  await must(two.owner.move(id, 'backlog', { reason: 'Go on.' }));
  expect(await changes.next()).toMatchObject({ card: { id, lane: 'backlog' } });
  await team.redis.command('PUBLISH', channel, block);
  expect(await changes.next()).toMatchObject({ card: { id, lane: 'backlog' } });
  await changes.end();
});

const message = (server, id) =>
  ask(server, `mutation { messageCard(cardId: "${id}", text: "Count in cents.") { ... on Refusal { code message } } }`);

test("a run's question, transcript and checkpoints reach every server, and it hears any server's answer", async () => {
  const latch = await Latch.create();
  const steps = [{ run: 'touch asked', ask: true }, { say: 'Allowed.' }, { run: latch.command }];
  const settings = { permissions: { ask: ['run touch'] } };
  const board = await TestBoard.create(team, { script: [scene('backlog', steps, [{ pause: 3600 }])], settings });
  const inboxes = [one, two].map((server) => watch(server, 'inboxChanged { news { cardId } }'));
  await Promise.all(inboxes.map(({ next }) => next()));
  const id = await board.card();
  for (const { next } of inboxes) expect(await next(({ news }) => news)).toEqual({ news: { cardId: id } });

  const channels = () => team.redis.command('PUBSUB', 'CHANNELS', '*:transcript:*');
  expect(await channels()).toEqual([]);
  const transcripts = [one, two].map((server) => watch(server, `transcriptGrew(runId: "${id}.1") { text }`));
  const checkpoints = watch(two, `checkpointTaken(cardId: "${id}")`);
  await Promise.all([...transcripts, checkpoints].map(({ next }) => next()));
  expect(await channels()).toHaveLength(1);

  await must(two.owner.answer(id, 'allow'));
  for (const { next } of transcripts) await next((entries) => entries.some(({ text }) => text?.includes('Allowed.')));
  await latch.reached();
  await Promise.all(transcripts.map(({ end }) => end()));
  await message(one, id);
  expect(await checkpoints.next()).toBeGreaterThan(0);
  await must(two.owner.steer('stop', id));
  expect(await channels()).toEqual([]);
  await Promise.all([...inboxes, checkpoints].map(({ end }) => end()));
});

test('with no Redis, people read, move, watch and steer, and what needs a worker says why it fails', async () => {
  const [first, second] = [await Latch.create(), await Latch.create()];
  const script = [scene('backlog', [{ run: first.command }], [{ run: second.command }])];
  const running = await (await TestBoard.create(team, { script })).card();
  const board = await TestBoard.create(team);
  const [plain, inDev] = [await board.card(), await board.cardInDev(), await first.reached()];
  const transcript = watch(one, `transcriptGrew(runId: "${running}.1") { text }`);
  await transcript.next();

  await team.redis.stop();

  await transcript.next((entries) => entries.length === 0).finally(transcript.end);
  const changes = watchBoard(two, board.key, await cursorOn(one, board.key));
  expect(await changes.next()).toMatchObject({ replays: false });
  await must(one.owner.move(plain, 'blocked', { reason: 'Wait.' }));
  expect(await two.owner.get(plain)).toMatchObject({ lane: 'blocked' });
  expect(await changes.next()).toMatchObject({ boardChanged: true });
  expect(JSON.stringify((await must(two.owner.get(inDev.id))).gates)).toContain('Redis is out of reach');
  const error = { code: 'unavailable', message: expect.stringContaining('worker-1 cannot be asked, because Redis') };
  for (const builder of [GraphqlClient, McpClient].map((Client) => new Client(one.url, board.builder.token))) {
    expect(await builder.claim(inDev.id)).toMatchObject({ error });
    expect(await builder.attach(inDev.id, 'log', 'test.log')).toMatchObject({ error });
  }

  await message(one, running);
  await second.reached();
  await must(two.owner.steer('stop', running));
  await second.deserted();

  await team.redis.start();
  let edits = 0;
  do await must(one.owner.update(plain, { title: `Edit ${++edits}` }));
  while (!(await changes.next()).card);
  await changes.end();
});

test('a server that is killed may have saved what it never told, so the watchers of the other load again', async () => {
  const { key } = await TestBoard.create(team);
  const cursor = await cursorOn(one, key);
  const changes = watchBoard(two, key);
  await changes.next();

  await one.stop('SIGKILL');

  expect(await changes.next().finally(changes.end)).toMatchObject({ boardChanged: true });
  const again = watchBoard(two, key, cursor);
  expect(await again.next().finally(again.end)).toMatchObject({ replays: false });
});
