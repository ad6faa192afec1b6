import { readFileSync, statSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { must, TestBoard } from '../support/board.js';
import { GraphqlClient } from '../support/clients.js';
import { STORY } from '../support/sample.js';
import { printedSchema } from '../support/schema.js';
import { ROOT } from '../support/scratch.js';
import { Sluice } from '../support/sluice.js';

let sluice, board;
beforeAll(async () => {
  sluice = await Sluice.start();
  board = await TestBoard.create(sluice);
});
afterAll(() => sluice.remove());

/** Not `fetch`, which does not let a caller choose Host. */
const post = (path, headers) =>
  new Promise((resolve, reject) => {
    const options = { method: 'POST', headers: { 'content-type': 'application/json', ...headers } };
    request(`${sluice.url}${path}`, options, (response) => resolve(response.resume().statusCode))
      .on('error', reject)
      .end(JSON.stringify({ query: '{ me { name } }' }));
  });

async function signIn(env) {
  const { url } = (await sluice.cli('login', '--json', { env })).json;
  const response = await fetch(url, { redirect: 'manual' });
  const [setCookie] = response.headers.getSetCookie();
  return { url, response, setCookie, cookie: setCookie.split(';')[0] };
}

describe('tokens', () => {
  test('are stored only as hashes, and the owner’s file is private', async () => {
    const { url, cookie } = await signIn();
    const secrets = [board.builder.token, sluice.ownerToken, url.split('=')[1], cookie.split('=')[1]];
    const stored = JSON.stringify([
      await sluice.sql('SELECT * FROM "Token"'),
      await sluice.sql('SELECT * FROM "SignIn"'),
    ]);

    expect(stored).toContain('builder');
    for (const secret of secrets) expect(stored).not.toContain(secret.slice(-64));
    expect(statSync(join(sluice.home, 'server.json')).mode & 0o777).toBe(0o600);
  });

  test('stop working when revoked, and so do the browsers that they signed in', async () => {
    const { id, token } = (await sluice.cli('token', 'create', 'leaver', '--role', 'Member', '--json')).json;
    const { cookie } = await signIn({ SLUICE_TOKEN: token });
    const statuses = () =>
      Promise.all([post('/graphql', { cookie }), post('/graphql', { authorization: `Bearer ${token}` })]);
    expect(await statuses()).toEqual([200, 200]);

    expect((await sluice.cli('token', 'revoke', id)).code).toBe(0);
    expect(await statuses()).toEqual([401, 401]);
  });

  test('with no board cover boards that are made later', async () => {
    const client = new GraphqlClient(sluice.url, await sluice.token('member'));
    const later = await TestBoard.create(sluice);
    expect((await client.create(later.key, { title: 'Hello' })).id).toBe(`${later.key}-1`);
  });

  test.each([
    ['member', ['token', 'create', 'x', '--role', 'viewer', '--board', 'B1']],
    ['member', ['board', 'set', 'B1', '--automatic']],
    ['admin', ['token', 'create', 'x', '--role', 'admin']],
    ['admin', ['agent', 'add', 'x', '--', 'sh']],
    ['admin', ['board', 'create', 'X', '--repo', '.']],
    ['agent', ['login']],
  ])("of one board's %s cannot %j", async (role, command) => {
    const env = { SLUICE_TOKEN: (await board.client(role)).token };
    expect(await sluice.cli('--json', ...command, { env })).toMatchObject({
      code: 1,
      json: { error: { code: 'forbidden' } },
    });
  });
});

describe('the sign-in link', () => {
  test('works once, and gives a cookie that scripts and other sites cannot use', async () => {
    const { url, response, setCookie, cookie } = await signIn();

    expect(response.status).toBe(303);
    expect(setCookie).toMatch(/HttpOnly; SameSite=Lax/);
    expect((await fetch(url, { redirect: 'manual' })).status).toBe(401);
    expect(await post('/graphql', { cookie, origin: sluice.url })).toBe(200);
    expect(await post('/graphql', { cookie, origin: 'http://127.0.0.1:1' })).toBe(403);
    expect(await post('/mcp', { cookie })).toBe(401);
  });

  test('has one winner among rivals, is no token itself, and expires', async () => {
    const link = async () => (await sluice.cli('login', '--json')).json.url;
    const [raced, late] = [await link(), await link()];
    const responses = await Promise.all(Array.from({ length: 8 }, () => fetch(raced, { redirect: 'manual' })));
    expect(responses.filter(({ status }) => status === 303)).toHaveLength(1);

    expect(await post('/graphql', { authorization: `Bearer ${late.split('=')[1]}` })).toBe(401);
    await sluice.sql(`UPDATE "SignIn" SET "expiresAt" = now() - interval '1 second' WHERE kind = 'link'`);
    expect((await fetch(late, { redirect: 'manual' })).status).toBe(401);
  });
});

test.each(['/graphql', '/mcp'])('%s refuses another host name or origin, even with a good token', async (path) => {
  const authorization = `Bearer ${sluice.ownerToken}`;

  expect(await post(path, { authorization, host: 'rebound.example' })).toBe(403);
  expect(await post(path, { authorization, origin: 'https://other.example' })).toBe(403);
});

test('/healthz needs no token', async () => {
  expect((await fetch(`${sluice.url}/healthz`)).status).toBe(200);
});

describe('subscriptions', () => {
  const WATCH =
    'subscription ($key: String!) { cardChanged(boardId: $key) { card { id lane } movedFrom lines { type } } }';

  test("tell a viewer of each change to their board's cards, and of no other", async () => {
    const other = await TestBoard.create(sluice);
    const changes = sluice.subscribe(WATCH, { key: board.key }, (await board.client('viewer')).token);
    const next = async () => (await changes.next()).value.data.cardChanged;
    expect(await next()).toMatchObject({ card: null });

    await other.card();
    const id = await board.card({ story: STORY });
    await must(board.person.move(id, 'todo'));
    expect(await next()).toEqual({ card: { id, lane: 'backlog' }, movedFrom: null, lines: [{ type: 'created' }] });
    expect(await next()).toEqual({ card: { id, lane: 'todo' }, movedFrom: 'backlog', lines: [{ type: 'moved' }] });
    await changes.return();
  });

  test.each([
    ['no token', async () => null],
    ['a made-up token', async () => 'sluice_token_0'],
    ["another board's token", async () => (await TestBoard.create(sluice)).person.token],
  ])('tell nothing to %s', async (_, tokenOf) => {
    const changes = sluice.subscribe(WATCH, { key: board.key }, await tokenOf());
    const first = await changes.next().then(
      ({ value }) => value?.data ?? 'refused',
      () => 'refused',
    );
    await changes.return();
    expect(first).toBe('refused');
  });
});

test('schema.graphql is the schema that is served. `npm run schema` writes it', async () => {
  expect(readFileSync(join(ROOT, 'server/schema.graphql'), 'utf8')).toBe(await printedSchema(sluice));
});
