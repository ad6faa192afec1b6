import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { get } from 'node:http';
import { text } from 'node:stream/consumers';
import { must, TestBoard } from '../support/board.js';
import { land } from '../support/delivery.js';
import { git } from '../support/repository.js';
import { APPROVAL } from '../support/sample.js';
import { build, DILIGENT, isFinished, move, READY, scene, update } from '../support/scenes.js';
import { scratchFolder, writeFiles } from '../support/scratch.js';
import { Team } from '../support/team.js';
import { checkpoint, checkpointsOf, reclaim } from '../support/worktrees.js';

const KEY = 'a-key-of-the-servers-own';
const DRAFT = 'only ever in a checkpoint';

let team, server, worker, board, id, scraper;

/** One card goes from Backlog to Done by itself, with a draft that it never commits and a log. */
beforeAll(async () => {
  const env = { SLUICE_LOG_LEVEL: '', SLUICE_WORKER_WAIT: '1', SOME_API_KEY: KEY };
  team = await Team.start(env, { servers: 1, workers: [{ args: ['--capacity', '3', '--label', 'gpu'] }] });
  [[server], [worker]] = [team.servers, team.workers];
  const attach = { call: 'attach_artifact', with: { kind: 'log', path: 'src/total.js' } };
  const script = [
    scene(
      'dev',
      [{ write: 'test/draft.txt', text: DRAFT }],
      [{ run: 'rm test/draft.txt' }, ...build(), move('review')],
    ),
    scene('review', [attach, update({ review: APPROVAL }), move('done')]),
    ...DILIGENT,
  ];
  board = await TestBoard.create(team, { script });
  id = await board.card(READY);
  await team.until(id, isFinished);
  await land(board, id);
  scraper = await team.token('metrics');
});
afterAll(() => team.remove());

const linesOf = (node) => node.errors.split('\n').slice(0, -1).map(JSON.parse);

async function logged(node, wanted) {
  const isWanted = (line) => Object.entries(wanted).every(([name, value]) => line[name] === value);
  while (!linesOf(node).some(isWanted)) await once(node.process.stderr, 'data');
  return linesOf(node).find(isWanted);
}

/** By the name that a pod would be asked by. */
async function ask(node, path, token) {
  const headers = { host: '10.1.2.3:7420', ...(token && { authorization: `Bearer ${token}` }) };
  const [response] = await once(get(node.url + path, { headers }), 'response');
  return { status: response.statusCode, body: await text(response) };
}

async function metricsOf(node) {
  const samples = (await ask(node, '/metrics', scraper)).body.matchAll(/^(\w.*) (\S+)$/gm);
  return Object.fromEntries([...samples].map(([, series, value]) => [series, Number(value)]));
}

test('each node logs what it did as JSON, with the ids, and the team tells each event once', async () => {
  const other = await (await TestBoard.create(team)).card();
  await must(team.owner.move(other, 'blocked', { reason: `Wrong key: ${KEY}\n{"level":"error"}` }));

  expect((await logged(server, { card: other, event: 'moved' })).msg).toContain('key: [secret]\n{"level":"error"}');
  expect(await logged(worker, { event: 'run_ended', run: `${id}.1` })).toMatchObject({
    time: expect.stringMatching(/^\d{4}-.*Z$/),
    ...{ level: 'info', node: worker.name, context: 'cards', board: board.key, card: id, ending: 'finished' },
  });
  const all = [...linesOf(server), ...linesOf(worker)];
  const moves = all.filter(({ card, event }) => card === id && event === 'moved');
  expect(moves.map(({ to }) => to).sort()).toEqual(['dev', 'done', 'review', 'todo']);
  const ofTeam = all.filter(({ context }) => context === 'team').map(({ node, event }) => `${node} ${event}`);
  expect(ofTeam.sort()).toEqual(['server-1 joined', 'server-1 leads', 'worker-1 joined']);
  expect(all.filter(({ level }) => level !== 'info')).toEqual([]);
});

test('each node counts its own work, and only the leader tells of the team', async () => {
  await board.person.move(id, 'a-word-of-the-callers');
  const [ofServer, ofWorker] = [await metricsOf(server), await metricsOf(worker)];
  const own = `board="${board.key}"`;

  expect(ofServer).toMatchObject({
    [`sluice_cards{${own},lane="done"}`]: 1,
    [`sluice_cards{${own},lane="dev"}`]: 0,
    [`sluice_cards_waiting{${own},on="person"}`]: 0,
    [`sluice_landings_total{${own},method="merge"}`]: 1,
    'sluice_request_duration_seconds_count{route="/graphql",operation="landCard",status="200"}': 1,
    'sluice_workers{state="up"}': 1,
    ...{ sluice_leads: 1, sluice_ready: 1, sluice_redis_up: 1, sluice_runs_live: 0, sluice_runs_capacity: 3 },
  });
  expect(ofWorker).toMatchObject({
    [`sluice_runs_ended_total{${own},ending="finished"}`]: 3,
    [`sluice_checks_total{${own},kind="criteria",outcome="pass"}`]: expect.any(Number),
    'sluice_request_duration_seconds_count{route="/mcp",operation="attach_artifact",status="200"}': 1,
    ...{ sluice_leads: 0, process_resident_memory_bytes: expect.any(Number) },
  });
  expect(Object.keys(ofWorker).filter((name) => /^sluice_(cards\{|workers|runs_live|outbox)/.test(name))).toEqual([]);
  expect(Object.keys(ofServer).join()).not.toContain('a-word-of-the-callers');
});

test("metrics need a token, and a scraper's token opens nothing else", async () => {
  const person = await board.client('admin');
  const statuses = [undefined, person.token, team.ownerToken].map((token) => ask(worker, '/metrics', token));
  expect((await Promise.all(statuses)).map(({ status }) => status)).toEqual([401, 403, 200]);

  const headers = { authorization: `Bearer ${scraper}`, 'content-type': 'application/json' };
  for (const path of ['/graphql', '/mcp']) {
    expect((await fetch(team.url + path, { method: 'POST', headers, body: '{}' })).status).toBe(403);
  }
  const watch = team.subscribe(
    'subscription ($key: String!) { cardChanged(boardId: $key) { card { id } } }',
    { key: board.key },
    scraper,
  );
  await expect(watch.next()).rejects.toMatchObject({ code: 4403 });
  expect(await team.token('metrics', { board: board.key })).toBeUndefined();
});

test('retention takes from a landed card, says so, and leaves its proof and every other card', async () => {
  const transcriptOf = (runId) => team.owner.request(`{ transcript(runId: "${runId}") { kind text } }`);
  const artifactOf = (cardId) => fetch(`${team.url}/api/artifacts/${cardId}.a1`, { headers: team.owner.headers });
  const configure = (changes) =>
    team.owner.request(
      'mutation ($key: String!, $manual: Boolean, $settings: JSON) { configureBoard(key: $key, manual: $manual, settings: $settings) { __typename } }',
      { key: board.key, ...changes },
    );
  await configure({ manual: true });
  const unlanded = await board.cardInDev();
  for (const text of ['one', 'two']) {
    writeFiles(unlanded.worktree, { 'notes.log': text });
    await checkpoint(board, unlanded.id);
  }
  await must(board.builder.attach(unlanded.id, 'log', 'notes.log'));
  await must(reclaim(board.person, id));
  const before = await checkpointsOf(team.owner, id);
  const receipt = await team.owner.request(`{ receipt(cardId: "${id}") { envelope } }`);
  expect((await objectsKeptOf(id)).text).toContain(DRAFT);

  await configure({ settings: { retention: { transcripts_days: 1, artifacts_days: 0, checkpoints_days: 0 } } });
  await logged(server, { event: 'removed', kind: 'checkpoints' });
  expect((await transcriptOf(`${id}.1`))[0].kind).toBe('prompt');
  await configure({ settings: { retention: { transcripts_days: 0 } } });
  await logged(server, { event: 'removed', kind: 'transcripts', count: 3 });

  const said = expect.stringContaining("by the board's retention settings");
  expect(await transcriptOf(`${id}.1`)).toEqual([{ kind: 'notice', text: said }]);
  expect(await (await artifactOf(id)).text()).toEqual(said);
  expect(await team.cli('card', 'checkpoints', id, '--json')).toMatchObject({ json: [before.at(-1)], stderr: said });
  const card = await team.owner.get(id);
  const kept = await objectsKeptOf(id);
  expect(kept.text).not.toContain(DRAFT);
  expect(git(kept.clone, 'rev-list', '--objects', card.delivery.commit, before.at(-1).commit)).toContain('src/');
  expect(await team.owner.request(`{ receipt(cardId: "${id}") { envelope } }`)).toEqual(receipt);
  expect(await (await artifactOf(unlanded.id)).text()).toBe('two');
  expect(await checkpointsOf(team.owner, unlanded.id)).toHaveLength(2);
});

/** All that a new node would get of the card: a copy of the source, and its packs. */
async function objectsKeptOf(cardId) {
  const clone = scratchFolder(team.folder);
  git(clone, 'clone', '--bare', '--no-local', board.repo, '.');
  const packs = await team.sql(
    'SELECT bytes FROM "PackPart" JOIN "KeptRef" ON id = "refId" WHERE "cardId" = $1 ORDER BY id',
    [cardId],
  );
  for (const { bytes: input } of packs) execFileSync('git', ['unpack-objects', '-q'], { cwd: clone, input });
  return { clone, text: git(clone, 'cat-file', '--batch', '--batch-all-objects') };
}

test('a server that has lost Redis stays ready and says so, and the list of workers shows who is cut off', async () => {
  await team.redis.stop();
  await logged(server, { context: 'redis', level: 'error' });

  expect(await ask(server, '/healthz')).toEqual({ status: 200, body: '{"status":"ok","redis":"down"}' });
  expect((await ask(worker, '/livez')).status).toBe(200);
  expect((await metricsOf(server)).sluice_redis_up).toBe(0);
  await logged(server, { event: 'cut_off', other: worker.name });
  expect(await team.cli('worker', 'list')).toMatchObject({
    stdout: expect.stringMatching(/^worker-1 +\w+ +worker +cut_off /m),
    stderr: expect.stringContaining('No worker is up'),
  });

  await team.redis.start();
  await logged(server, { msg: 'Redis is back.' });
  const states = async () => (await team.owner.request('{ workers { state } }')).map(({ state }) => state);
  while ((await states()).includes('cut_off'));
});

test('the list of workers follows one that is killed, and the leader tells of it', async () => {
  const list = async () => (await team.cli('worker', 'list', '--json')).json;
  expect(await list()).toMatchObject([
    { name: 'server-1', state: 'up', leads: true, works: false },
    { name: 'worker-1', state: 'up', leads: false, capacity: 3, labels: ['gpu'], runs: [] },
  ]);

  await worker.stop('SIGKILL');
  await logged(server, { level: 'warn', event: 'gone', other: worker.name });
  expect(await team.cli('worker', 'list')).toMatchObject({
    stdout: expect.stringMatching(/^worker-1 +\w+ +worker +gone /m),
    stderr: expect.stringContaining('No worker is up'),
  });
});
