import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { account } from '../support/accounts.js';
import { alone } from '../support/alone.js';
import { must, TestBoard } from '../support/board.js';
import { Latch } from '../support/latch.js';
import { scene } from '../support/scenes.js';
import { scratchFolder, writeFiles } from '../support/scratch.js';
import { Reporter, sessionsOf } from '../support/sessions.js';
import { Sluice } from '../support/sluice.js';

const HOME = scratchFolder();
let sluice, board, latch;
beforeAll(async () => {
  sluice = await Sluice.start({ HOME });
  latch = await Latch.create();
  board = await TestBoard.create(sluice, { script: [scene('backlog', [{ run: latch.command }])] });
});
afterAll(() => sluice.remove());

async function person(name, role = 'member') {
  const client = await account(sluice, name, { [board.key]: role });
  return Object.assign(client, { laptop: await Reporter.of(client) });
}

const act = (client, verb, key, more = '') =>
  client.request(`mutation { ${verb}AgentSession(key: "${key}" ${more}) {
    ... on AgentSession { state sharedWith } ... on Refusal { code message } } }`);
const inboxOf = (client) => client.request('{ inbox { count sessions { title detail } } }');

test('a session that waits is in the inbox of its owner alone, who is told, until it is answered or silent', async () => {
  const [writer, reader] = [await person('writer'), await person('reader', 'viewer')];
  const { laptop } = writer;
  const inbox = writer.subscribe('subscription { inboxChanged { session { title text } } }');
  const nextNews = async () => (await inbox.next()).value.data.inboxChanged.session;
  await nextNews();
  const push = { tool_name: 'Bash', tool_input: { command: 'git push' } };

  const started = { cwd: '/src/shop', git_branch: 'discounts', prompt: 'Add\ndiscounts\0' };
  expect(await laptop.event('one', 'UserPromptSubmit', started)).toEqual({ status: 200, ok: true });
  await laptop.event('one', 'PermissionRequest', { ...push, cwd: '/src/shop/web' });
  expect(await nextNews()).toEqual({ title: 'Add discounts', text: 'Needs approval: Bash: git push' });
  expect(await inboxOf(writer)).toEqual({ count: 1, sessions: [{ title: 'Add discounts', detail: 'Bash: git push' }] });
  const [{ key, ...session }] = await sessionsOf(writer);
  expect(session).toMatchObject({ cwd: '/src/shop', branch: 'discounts', firstPrompt: 'Add\ndiscounts' });

  for (const other of [reader, sluice.owner]) {
    expect(await sessionsOf(other, { query: 'discounts' })).toEqual([]);
    expect((await other.request(`{ agentSession(key: "${key}") { title } }`)).error.code).toBe('not_found');
  }
  const changes = reader.subscribe('subscription { agentSessionsChanged }');
  await changes.next();
  await must(act(writer, 'share', key, `boardId: "${board.key}"`));
  await changes.next();
  expect(await sessionsOf(reader)).toMatchObject([{ key, owner: 'writer', isMine: false, resumeCommand: null }]);
  expect(await inboxOf(reader)).toEqual({ count: 0, sessions: [] });
  for (const verb of ['share', 'dismiss', 'forget'])
    expect((await act(reader, verb, key)).error.code).toBe('not_found');
  await must(act(writer, 'share', key));
  await changes.next();
  expect(await sessionsOf(reader)).toEqual([]);

  await laptop.event('one', 'Stop');
  expect(await nextNews()).toEqual({ title: 'Add discounts', text: 'Done.' });
  await laptop.event('one', 'PermissionRequest', push);
  expect(await act(writer, 'dismiss', key)).toMatchObject({ state: 'idle' });
  await laptop.event('one', 'PermissionRequest', push);
  await sluice.sql(`UPDATE "AgentSession" SET "heardAt" = now() - interval '181 minutes' WHERE key = $1`, [key]);
  expect(await inboxOf(writer)).toEqual({ count: 0, sessions: [] });
  expect(await sessionsOf(writer, { state: 'idle' })).toMatchObject([{ key, state: 'idle' }]);
  await Promise.all([inbox.return(), changes.return()]);
});

test('a shared session tells of no card elsewhere, and is private again once its owner has left the board', async () => {
  const [mover, stayer] = [await person('mover'), await person('stayer')];
  await mover.laptop.event('one', 'UserPromptSubmit', { prompt: 'Add a basket' });
  const [{ key }] = await sessionsOf(mover);
  await must(act(mover, 'share', key, `boardId: "${board.key}"`));
  await sluice.sql(`UPDATE "AgentSession" SET "cardId" = 'ELSEWHERE-1' WHERE key = $1`, [key]);
  const read = (client) => client.request(`{ agentSession(key: "${key}") { sharedWith cardId } }`);
  const change = (call, more = '') =>
    sluice.owner.request(`mutation { ${call}(boardId: "${board.key}", person: "${mover.id}" ${more}) { __typename } }`);

  await change('setRole', 'role: "viewer"');
  expect(await read(stayer)).toEqual({ sharedWith: board.key, cardId: null });
  await change('removeMember');
  expect(await sessionsOf(stayer)).toEqual([]);
  expect(await read(mover)).toEqual({ sharedWith: null, cardId: 'ELSEWHERE-1' });
});

test('a new session closes the last in its terminal, and not another in its folder', async () => {
  const client = await person('tabs');
  const start = (id, term_session_id) => client.laptop.event(id, 'SessionStart', { cwd: '/src/shop', term_session_id });
  for (const [id, terminal] of Object.entries({ first: 'tab-1', beside: 'tab-2', next: 'tab-1' }))
    await start(id, terminal);
  await client.laptop.event('never-began', 'SessionEnd');

  const states = (await sessionsOf(client)).map(({ id, state }) => [id, state]);
  expect(Object.fromEntries(states)).toEqual({ first: 'closed', beside: 'idle', next: 'idle' });
});

test('a key reports sessions and does nothing else, and ends with its revocation or its owner', async () => {
  const client = await person('leaver');
  const { laptop } = client;
  expect(await (await fetch(`${sluice.url}/api/health`)).json()).toEqual({ status: 'ok' });
  expect((await new Reporter(sluice.url, 'sluice_hook_guess').event('one', 'Stop')).status).toBe(401);
  expect((await laptop.post('/graphql', { query: '{ me { id } }' })).status).toBe(401);
  expect((await laptop.post('/api/event', { hook_event_name: 'Stop' })).status).toBe(400);

  // Whoever made the token would get the sessions of whoever holds it.
  expect((await new Reporter(sluice.url, await sluice.token('agent')).upload([{ id: 'one' }])).status).toBe(403);

  const desktop = await Reporter.of(client, 'desktop');
  await client.request(`mutation { revokeSessionKey(id: "${desktop.keyId}") { __typename } }`);
  expect([(await desktop.event('one', 'Stop')).status, (await laptop.event('one', 'Stop')).status]).toEqual([401, 200]);

  await sluice.owner.request(`mutation { removeAccount(person: "${client.id}") { __typename } }`);
  expect((await laptop.event('one', 'Stop')).status).toBe(401);
  expect(await sluice.sql('SELECT key FROM "AgentSession" WHERE "ownerId" = $1', [client.id])).toEqual([]);
});

test('uploads and events make one list, which is searched as text, counted and paged', async () => {
  const client = await person('searcher');
  await client.laptop.event('a', 'UserPromptSubmit', { prompt: 'And now the tests' });
  const found = [
    { id: 'a', title: 'Änderung (100%)', updatedAt: 1 },
    { id: 'b', agent: 'codex', title: '修复折扣', updatedAt: 3 },
    { id: 'c', cwd: '/src/blog', firstPrompt: 'Fix the feed', updatedAt: 2 },
  ];
  expect((await client.laptop.upload([...found, found[0]])).status).toBe(200);
  expect((await client.laptop.upload(Array(501).fill(found[0]))).status).toBe(400);

  const idsOf = async (filter) => (await sessionsOf(client, filter)).map(({ id }) => id).join('');
  const queries = ['', 'äNDERUNG tests', '(100%)', '折扣', 'FEED', '.*', '\\', '\0'];
  expect(await Promise.all(queries.map((query) => idsOf({ query })))).toEqual(['abc', 'a', 'a', 'b', 'c', '', '', '']);
  const page = await client.request(`{ agentSessions(filter: { agent: "claude" }, first: 1, cursor: "1") {
    sessions { id } total nextCursor states { name count } agents { name count } } }`);
  expect(page).toEqual({
    sessions: [{ id: 'c' }],
    total: 2,
    nextCursor: null,
    states: [
      { name: 'working', count: 1 },
      { name: 'past', count: 1 },
    ],
    agents: [
      { name: 'claude', count: 2 },
      { name: 'codex', count: 1 },
    ],
  });
});

test("a run's hooks add nothing to the run that is already listed", async () => {
  const client = await person('watcher');
  const cardId = await board.card();
  await latch.reached(1);
  const [folder] = readdirSync(join(sluice.home, 'repos'));
  await client.laptop.event('run', 'SessionStart', { cwd: join(sluice.home, 'repos', folder, 'worktrees', cardId) });
  await client.laptop.event('own', 'SessionStart', { cwd: `/home/dev/repos/shop/worktrees/${cardId}` });

  expect(await sessionsOf(client)).toMatchObject([{ id: 'own' }]);
  expect(await client.request('{ liveRuns { cardId specialist } }')).toEqual([
    { cardId, specialist: 'backlog-refiner' },
  ]);
});

alone("a lone server finds its user's sessions behind the owner's first look, and no upload can move one", async () => {
  const file = (id) => `.claude/projects/-src-shop/${id}.jsonl`;
  const row = (sessionId) =>
    `${JSON.stringify({ type: 'user', sessionId, cwd: '/src/shop', message: { role: 'user', content: 'Add a cart' } })}\n`;
  writeFiles(HOME, { [file('kept')]: row('kept'), [file('deleted')]: row('deleted'), [file('empty')]: '' });
  const listedWhen = async (count) => {
    for (;;) {
      const sessions = await sessionsOf(sluice.owner, { whose: 'mine' });
      if (sessions.length === count) return sessions;
    }
  };

  expect(await listedWhen(2)).toMatchObject(Array(2).fill({ title: 'Add a cart', state: 'past', isLocal: true }));
  await new Reporter(sluice.url, sluice.ownerToken).upload([{ id: 'kept', cwd: '/etc' }]);
  expect(await sessionsOf(sluice.owner, { query: 'kept' })).toMatchObject([{ cwd: '/src/shop' }]);
  rmSync(join(HOME, file('deleted')));
  expect(await listedWhen(1)).toMatchObject([{ id: 'kept' }]);
  expect(await (await person('guest')).request('{ sessionDiscovery { lookedAt } }')).toBeNull();
});

test('a search finds a folder in any case, though its name is decomposed as on macOS', async () => {
  const writer = await person('barista');
  await writer.laptop.upload([{ id: 'one', cwd: '/src/Café'.normalize('NFD') }]);

  expect(await sessionsOf(writer, { query: 'CAFÉ' })).toMatchObject([{ id: 'one' }]);
  expect(await sessionsOf(writer, { query: 'caf\0' })).toEqual([]);
});
