import { on, once } from 'node:events';
import WebSocket from 'ws';
import { CookieClient } from '../support/accounts.js';
import { TestBoard } from '../support/board.js';
import { Sluice } from '../support/sluice.js';

let sluice, board, silent;
beforeAll(async () => {
  // Not the default address, so that the CLI's way to it is tested too.
  sluice = await Sluice.start({ SLUICE_LISTEN: '127.0.0.2', SLUICE_TRUSTED_PROXIES: '127.0.0.0/8' });
  silent = once(await openSocket(), 'close');
  board = await TestBoard.create(sluice);
});
afterAll(() => sluice.remove());

async function post(path, body, type = 'application/json') {
  const headers = { authorization: `Bearer ${sluice.ownerToken}`, 'content-type': type };
  const response = await fetch(`${sluice.url}${path}`, { method: 'POST', headers, body });
  return { status: response.status, ...(await response.json()).errors?.[0] };
}

async function openSocket() {
  const socket = new WebSocket(`${sluice.url.replace('http', 'ws')}/graphql`, 'graphql-transport-ws');
  await once(socket, 'open');
  return socket;
}

async function greetedSocket(payload = { authorization: `Bearer ${sluice.ownerToken}` }) {
  const socket = await openSocket();
  socket.send(JSON.stringify({ type: 'connection_init', payload }));
  const [answer] = await Promise.race([once(socket, 'message'), once(socket, 'close')]);
  return { socket, answer };
}

const repeat = (count, text) => Array.from({ length: count }, (_, n) => text(n)).join(' ');

test('the page runs only its own scripts and is never kept, while its hashed files are compressed and kept', async () => {
  const page = await fetch(sluice.url);
  const script = await fetch(sluice.url + /\/_next[^"]+\.js/.exec(await page.text())[0]);
  const answer = await fetch(`${sluice.url}/graphql`);

  expect(page.headers.get('content-security-policy')).toMatch(/; script-src 'self'( 'sha256-[^']+')+;/);
  expect(script.headers.get('cache-control')).toContain('immutable');
  expect(script.headers.get('content-encoding')).toMatch(/br|gzip/);
  for (const { headers } of [page, answer]) {
    expect(Object.fromEntries(headers)).toMatchObject({
      'cache-control': 'no-store',
      'x-content-type-options': 'nosniff',
      'cross-origin-resource-policy': 'same-origin',
    });
  }
  expect((await sluice.cli('card', 'list', board.key)).code).toBe(0);
});

test.each(['/graphql', '/mcp', '/api/boards/B1/fitness'])('%s says what is wrong with a body', async (path) => {
  const refusal = (status, words) => ({
    status,
    message: expect.stringContaining(words),
    extensions: { code: 'invalid' },
  });

  expect(await post(path, '{"query":')).toEqual(refusal(400, 'not valid JSON'));
  expect(await post(path, '{}', 'text/plain')).toEqual(refusal(415, 'Send JSON'));
  expect(await post(path, 'query=1', 'application/x-www-form-urlencoded')).toEqual(refusal(415, 'Send JSON'));
});

test.each([
  ['deep', `${'{ a '.repeat(30)}${'}'.repeat(30)}`, /30 fields deep, and the limit is 20/],
  ['costly', `{ ${repeat(101, (n) => `a${n}: me`)} }`, /costs 50500, and the limit is 50000/],
  ['long', `{ ${repeat(2001, () => 'a')} }`, /2000 tokens/],
])('an operation that is too %s is refused alike by HTTP and by socket', async (_, selection, reason) => {
  const refusal = { message: expect.stringMatching(reason) };

  expect(await post('/graphql', JSON.stringify({ query: selection }))).toMatchObject({ status: 400, ...refusal });
  await expect(sluice.subscribe(`subscription ${selection}`).next()).rejects.toMatchObject([refusal]);
});

test('a socket takes only valid subscriptions, 200 at once, in messages of 64 KB', async () => {
  const refusalOf = (query) =>
    sluice
      .subscribe(query)
      .next()
      .catch(([{ message }]) => message);
  expect(await refusalOf('mutation { createSignInLink { __typename } }')).toMatch('only subscriptions');
  expect(await refusalOf('subscription { nothing }')).toMatch('Cannot query field');

  const { socket } = await greetedSocket();
  const query = `subscription { cardChanged(boardId: "${board.key}") { movedFrom } }`;
  for (let id = 1; id <= 201; id++) socket.send(JSON.stringify({ type: 'subscribe', id: `${id}`, payload: { query } }));
  for await (const [data] of on(socket, 'message')) {
    const message = JSON.parse(data);
    if (message.type !== 'error') continue;
    expect(message).toMatchObject({ id: '201', payload: [{ message: expect.stringContaining('200 subscriptions') }] });
    break;
  }

  socket.send(' '.repeat(65 * 1024));
  expect((await once(socket, 'close'))[0]).toBe(1009);
});

test('wrong passwords count against the address that the proxy saw, whatever the client claimed before it', async () => {
  const guess = async (chain) => {
    const client = new CookieClient(sluice.url, { 'x-forwarded-for': chain });
    return (await client.auth('sign-in', { email: 'lead@example.com', password: 'wrong' })).error.status;
  };
  for (let count = 1; count <= 5; count++) await guess(`198.51.100.${count}, 192.0.2.1`);

  expect([await guess('192.0.2.1'), await guess('192.0.2.2')]).toEqual([429, 403]);
});

test('a socket is closed if it brings no token, or says nothing', async () => {
  expect((await greetedSocket({})).answer).toBe(4403);
  expect((await silent)[0]).toBe(4408);
  expect(sluice.errors).toBe('');
});
