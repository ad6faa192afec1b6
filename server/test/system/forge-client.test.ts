import { z } from 'zod';
import { Api } from '../../src/infra/forges/api.js';
import { apiRootOf } from '../../src/infra/forges/github/github.js';
import { listen } from '../support/forges/mock-server.js';

const { jest } = import.meta;

const TOKEN = 'secret-token';
const servers = [];
afterEach(async () => {
  jest.restoreAllMocks();
  await Promise.all(servers.splice(0).map((server) => server.close()));
});

async function serve(answer) {
  const seen = [];
  const server = await listen((request) => (seen.push(request), answer(request, seen.length)));
  servers.push(server);
  return { ...server, seen };
}

async function apiOn(answer, options = {}) {
  const server = await serve(answer);
  const page = { parameter: 'per_page', size: 2 };
  const api = new Api({
    name: 'Forge',
    root: server.url,
    token: () => TOKEN,
    needs: 'the api scope',
    page,
    ...options,
  });
  return { ...server, api, failure: () => api.get('/thing', z.object({ id: z.number() })).catch((error) => error) };
}

test.each([
  ['https://github.com', 'https://api.github.com'],
  ['https://team.ghe.com', 'https://api.team.ghe.com'],
  ['https://notghe.com:8443', 'https://notghe.com:8443/api/v3'],
])('the API of %s is at %s', (url, root) => expect(apiRootOf(url)).toBe(root));

describe('paging', () => {
  test('stays on the origin, whatever the next link names', async () => {
    const elsewhere = await serve(() => ({ body: [] }));
    const { api } = await apiOn(({ url }) =>
      url.search.includes('after=b,2')
        ? { body: [3] }
        : {
            body: [1, 2],
            headers: { link: `<${elsewhere.url}/x?a=0>; rel="prev", <${elsewhere.url}/x?after=b,2>; rel="next"` },
          },
    );
    expect(await api.list('/things', z.number())).toEqual([1, 2, 3]);
    expect(elsewhere.seen).toEqual([]);
  });

  test('finds a page that was added behind an unchanged one, with only a total to go by', async () => {
    const items = [1, 2];
    const { api } = await apiOn(({ url, headers }) => {
      const body = url.searchParams.has('page') ? items.slice(2) : items.slice(0, 2);
      const etag = `"${body}"`;
      return headers['if-none-match'] === etag
        ? { status: 304 }
        : { body, headers: { etag, 'x-total-count': items.length } };
    });
    await api.list('/things', z.number());
    items.push(3);
    expect(await api.list('/things', z.number())).toEqual([1, 2, 3]);
  });

  test('refuses a list with no end, and never gives part of one', async () => {
    const { api } = await apiOn(() => ({ body: [1], headers: { link: '<?page=2>; rel="next"' } }), {
      limits: { pages: 3 },
    });
    await expect(api.list('/things', z.number())).rejects.toThrow('more than 3 pages');
  });
});

test('the cache gives up its oldest answers', async () => {
  const { api, seen } = await apiOn(() => ({ body: ['x'.repeat(3_000_000)], headers: { etag: '"1"' } }));
  for (const path of ['/a', '/b', '/c', '/c', '/a']) await api.get(path, z.unknown());
  expect(seen.map(({ headers }) => 'if-none-match' in headers)).toEqual([false, false, false, true, false]);
});

describe('a redirect', () => {
  test('is followed on the origin, but never turns a write into a read', async () => {
    const { api, seen } = await apiOn(({ url }) =>
      url.pathname === '/new' ? { body: 1 } : { status: Number(url.pathname.slice(1)), headers: { location: '/new' } },
    );
    expect(await api.send('POST', '/307', { a: 1 }, z.number())).toBe(1);
    expect([seen[1].headers.authorization, `${seen[1].body}`]).toEqual([`Bearer ${TOKEN}`, '{"a":1}']);
    await expect(api.send('POST', '/301', {})).rejects.toThrow('redirects POST /301');
  });

  test('leads elsewhere only for a log, of which the end is kept, and without the credential', async () => {
    const storage = await serve(() => ({ body: `${'一行日志\r\n'.repeat(500_000)}\u001B[31mfailed\u001B[0m\0\n` }));
    const { api, failure } = await apiOn(() => ({ status: 302, headers: { location: `${storage.url}/log?sig=hush` } }));
    expect((await failure()).message).toContain(`to ${storage.url}/log. Connect the board`);
    expect(storage.seen).toEqual([]);

    const log = await api.log('/log');
    expect(log).toMatch(/^(一行日志\n){4000,4700}failed$/);
    expect(storage.seen[0].headers.authorization).toBeUndefined();
  });
});

test.each([
  [{ status: 401, body: { message: `Bad token ${TOKEN}` } }, /Bad token \[token\]\. The credential is wrong, expired/],
  [{ status: 403, body: { error: 'insufficient_scope' } }, /insufficient_scope\. The credential needs the api scope/],
  [{ status: 403, headers: { 'x-github-sso': 'required' } }, /single sign-on/],
  [{ status: 403, headers: { 'x-accepted-github-permissions': 'actions=read' } }, /the permission actions=read/],
  [{ status: 404 }, /404 to GET \/thing\. Check the address/],
  [{ status: 400, body: { message: { title: ['is too long'] } } }, /title.*is too long/],
  [{ status: 502, body: '<h1>Bad gateway</h1>' }, /502 to GET \/thing\. The fault is on its side\.$/],
  [{ status: 302, headers: { location: '/thing' } }, /redirects GET/],
  [{ body: '<h1>Sign in</h1>' }, /not JSON/],
  [{ body: { id: 'one' } }, /id: .*expected number/],
  [{ body: 'x'.repeat(1100) }, /larger than/],
  [new Promise(() => {}), /no answer within/],
])('a failure names its cause (%#)', async (answer, message) => {
  const { failure } = await apiOn(() => answer, { limits: { answerBytes: 1000, seconds: answer.then ? 0.05 : 30 } });
  expect(await failure()).toMatchObject({ message: expect.stringMatching(message), limitedUntil: null });
});

test('so do a dropped connection and a token that no header can hold', async () => {
  const closed = await apiOn(() => ({}));
  await closed.close();
  expect(await closed.failure()).toMatchObject({ status: null, message: expect.stringContaining('ECONNREFUSED') });
  const { failure } = await apiOn(() => ({}), { token: () => `${TOKEN}\nmore` });
  expect((await failure()).message).toBe('The token is empty, or has a character that no token has.');
});

describe('no call is sent until the end of a rate limit', () => {
  // The forge's clock is years from ours.
  const date = new Date(1_000_000_000_000).toUTCString();
  const spent = { date, 'x-ratelimit-remaining': 0, 'x-ratelimit-reset': 1_000_000_300 };

  test.each([
    ['a reset', { status: 403, headers: spent }, 300],
    ['the last call allowed', { body: { id: 1 }, headers: spent }, 300],
    ['seconds to wait', { status: 429, headers: { 'retry-after': 20 } }, 20],
    ['a date', { status: 429, headers: { date, 'retry-after': new Date(1_000_000_040_000).toUTCString() } }, 40],
    ['words alone', { status: 403, body: { message: 'You have exceeded a secondary rate limit' } }, 60],
    ['a wait of years', { status: 429, headers: { 'retry-after': 1e9 } }, 3600],
  ])('told by %s', async (_, first, seconds) => {
    const { failure, seen } = await apiOn((_, count) => (count === 1 ? first : { body: { id: 2 } }));
    const start = Date.now();
    const clock = jest.spyOn(Date, 'now').mockReturnValue(start);
    await failure();
    clock.mockReturnValue(start + seconds * 1000 - 1);
    expect((await failure()).limitedUntil).toBe(start + seconds * 1000);
    expect(seen).toHaveLength(1);
    clock.mockReturnValue(start + seconds * 1000);
    expect(await failure()).toEqual({ id: 2 });
  });
});
