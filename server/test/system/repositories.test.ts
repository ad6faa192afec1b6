import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { SecretKey } from '../../src/infra/config/secret-key.js';
import { must, TestBoard } from '../support/board.js';
import { deliver, deliveryOnce, hasLanded, land } from '../support/delivery.js';
import { connectForge } from '../support/forges/gitea.js';
import { startGitHub } from '../support/forges/github.js';
import { bareRepository, featureInDone, setHook, trailersOn } from '../support/landing.js';
import { Latch } from '../support/latch.js';
import { verifyReceipt } from '../support/receipts.js';
import { commit, createRepository, fitnessFile, git, SHOP, UNIT_TESTS } from '../support/repository.js';
import { APPROVAL } from '../support/sample.js';
import { DILIGENT, isFinished, READY } from '../support/scenes.js';
import { ROOT, scratchFolder, writeFiles } from '../support/scratch.js';
import { Sluice } from '../support/sluice.js';

const REFUSED = '... on Refusal { code message }';

let sluice;
beforeAll(async () => (sluice = await Sluice.start()));
afterAll(() => sluice.remove());

const add = (board, repo, name = 'api') =>
  sluice.owner.request(
    `mutation ($key: String!, $repo: String!, $name: String) {
      addRepository(boardId: $key, repo: $repo, name: $name) { ... on Repository { key } ${REFUSED} } }`,
    { key: board.key, repo, name },
  );
const remove = (key) =>
  sluice.owner.request(`mutation { removeRepository(key: "${key}") { ... on Repository { key } ${REFUSED} } }`);
const steer = (mutation, id) =>
  sluice.owner.request(`mutation { ${mutation}(cardId: "${id}") { ... on Card { id } ${REFUSED} } }`);
const once = (id, condition) => deliveryOnce(sluice.owner, id, condition);

/** The same board, whose new cards work in that repository. */
const within = (board, repository) =>
  Object.assign(Object.create(board), { card: (fields) => board.card({ ...fields, repository }) });

const demanding = (name, file) => ({
  ...SHOP,
  'fitness/tests.md': fitnessFile(UNIT_TESTS, { name, command: `test -f ${file}`, hard_gate: true }),
});

test("a card is judged by its own repository's checks, lands there, and keeps its proof when that is removed", async () => {
  const board = await TestBoard.create(sluice, { via: 'mcp', files: demanding('has_page', 'src/page.html') });
  const api = createRepository(scratchFolder(sluice.folder), demanding('has_spec', 'src/openapi.yaml'));
  const [key, firstBase] = [`${board.key}/api`, git(board.repo, 'rev-parse', 'main')];
  expect((await sluice.cli('repo', 'add', board.key, api, '--name', 'API', '--json')).json).toMatchObject({ key });
  expect((await board.person.create(board.key, { title: 'Lost', repository: 'apj' })).error.message).toMatch(
    /has no repository "apj"\. It has: .+, api\./,
  );

  const { id, worktree } = await within(board, 'api').cardBuilt();
  expect(id).toBe(`${board.key}-1`);
  expect((await board.builder.claim(id)).brief).toContain('It is in the repository api');
  const refusal = JSON.stringify(await board.builder.move(id, 'review'));
  expect(refusal).toContain('has_spec');
  expect(refusal).not.toContain('has_page');
  expect((await remove(key)).error.message).toContain(`have not landed: ${id}.`);
  await must(
    sluice.owner.request(`mutation { waive(cardId: "${id}", name: "scope", reason: "Agreed.") { __typename } }`),
  );
  const proven = commit(worktree, { 'src/openapi.yaml': 'openapi: 3.1.0\n' });
  await must(board.builder.move(id, 'review'));
  await must(board.reviewer.claim(id));
  await must(board.reviewer.update(id, { review: APPROVAL }));
  await must(board.reviewer.move(id, 'done'));
  await land({ person: sluice.owner }, id);
  expect([trailersOn(api), git(board.repo, 'rev-parse', 'main')]).toEqual([[id], firstBase]);

  const report = {
    final_score: 100,
    dimensions: [{ name: 'ci', weight: 1, results: [{ name: 'e2e', passed: true, state: 'pass' }] }],
  };
  const headers = { authorization: `Bearer ${await sluice.token('ci')}`, 'content-type': 'application/json' };
  const post = { method: 'POST', headers, body: JSON.stringify({ commit: proven, report }) };
  expect(await (await fetch(`${sluice.url}/api/boards/${board.key}/fitness`, post)).json()).toEqual({
    commit: proven,
    cards: [],
  });
  expect(await sluice.sql('SELECT "repositoryKey" AS key FROM "CiReport"')).toEqual([{ key }]);

  await must(remove(key));
  expect((await board.person.create(board.key, { title: 'Late', repository: 'api' })).error.code).toBe('invalid');
  expect((await sluice.cli('card', 'diff', id, '--stat')).stdout).toContain('src/openapi.yaml');
  expect(await verifyReceipt(sluice, id, api)).toMatchObject({ card: id });
  expect((await add(board, board.repo)).error.message).toContain('The name api is kept for the cards');
  expect(await add(board, api)).toEqual({ key });
});

test('a card changes its repository until work begins, and the files that it leaves behind are saved', async () => {
  const board = await TestBoard.create(sluice);
  const api = createRepository(scratchFolder(sluice.folder), { ...SHOP, 'API.md': 'The other one.\n' });
  await must(add(board, api));
  const id = await board.card();
  const { worktree: left } = await must(board.builder.claim(id));
  writeFiles(left, { 'notes.md': 'Do not lose me.\n' });

  expect((await sluice.cli('card', 'edit', id, '--repository', 'api', '--json')).json.repository).toBe('api');
  const { worktree, brief } = await must(board.builder.claim(id));
  expect(readdirSync(worktree)).toContain('API.md');
  expect(brief).toMatch(/The board's repositories are: .+, api\./);
  await board.card();
  const listed = await sluice.cli('card', 'list', board.key, '--repository', 'api', '--json');
  expect(listed.json.map((card) => card.id)).toEqual([id]);

  await must(steer('stopCard', id));
  const [saved] = (await sluice.cli('worktree', 'reclaim', id, '--json')).json;
  expect(existsSync(left)).toBe(false);
  expect(git(join(left, '../../mirror.git'), 'show', `${saved.savedWork}:notes.md`)).toBe('Do not lose me.');
  await must(board.builder.claim(id));
  expect(readdirSync(worktree)).toEqual(expect.arrayContaining(['API.md']));
  expect(readdirSync(worktree)).not.toContain('notes.md');

  await must(steer('archiveCard', id));
  await must(remove(`${board.key}/api`));
  expect((await steer('restoreCard', id)).error.message).toContain('which was removed');

  const { key } = await must(add(board, api, 'typo'));
  await must(remove(key));
  expect(readdirSync(join(sluice.home, 'repos')).filter((name) => name.includes('typo'))).toEqual([]);
  expect(await add(board, createRepository(scratchFolder(sluice.folder)), 'typo')).toEqual({ key });
});

test("one repository's stuck landing holds up no other", async () => {
  const [{ repo: stuck }, { repo: api }, latch] = [
    bareRepository(sluice),
    bareRepository(sluice),
    await Latch.create(),
  ];
  const board = await TestBoard.create(sluice, { repo: stuck });
  await must(add(board, api));
  const [slow, quick] = [await featureInDone(board, 'slow'), await featureInDone(within(board, 'api'), 'quick')];
  setHook(stuck, 'pre-receive', latch.command);

  await must(deliver(board.person, slow.id));
  await latch.reached();
  await land(board, quick.id);
  expect([trailersOn(stuck), trailersOn(api)]).toEqual([[], [quick.id]]);
  latch.open();
  await once(slow.id, hasLanded);
});

test('pull requests, issues and webhooks of the same number on two forges do not mix', async () => {
  const board = await TestBoard.create(sluice);
  const api = createRepository(scratchFolder(sluice.folder), { ...SHOP, 'API.md': 'The other one.\n' });
  const { key } = await must(add(board, api));
  const hubs = await Promise.all([board.repo, api].map((from) => startGitHub({ from })));
  const connect = async (boardId, hub) => {
    await must(connectForge(sluice.owner, boardId, { ...hub.address, token: hub.token, pollSeconds: 3600 }));
    await must(sluice.owner.request(`mutation { setUpForgeWebhook(boardId: "${boardId}") { __typename } }`));
  };
  const isPublished = (card) => card.delivery?.state === 'published';
  try {
    await connect(board.key, hubs[0]);
    const [first, second] = [await featureInDone(board, 'one'), await featureInDone(within(board, 'api'), 'two')];
    for (const { id } of [first, second]) await must(deliver(board.person, id, 'publish'));
    expect((await once(second.id, (card) => card.attention)).attention.message).toContain(
      `${key} delivers by pull request, and is connected to no forge`,
    );
    await connect(key, hubs[1]);
    await must(steer('retryCard', second.id));
    for (const { id } of [first, second]) expect((await once(id, isPublished)).pullRequest.number).toBe(1);
    expect(hubs.map(({ hooks }) => hooks[0].url.replace(/.*\/forge/, ''))).toEqual(['/webhook', '/webhook/api']);

    await hubs[1].merge(1);
    expect((await once(second.id, hasLanded)).landing.commit).toBe(hubs[1].headOf('main'));
    expect(await once(first.id, () => true)).toMatchObject({ pullRequest: { state: 'open' }, landing: null });
    const misdirected = { ...hubs[1].webhooks.at(-1), url: hubs[0].hooks[0].url };
    expect(await hubs[1].redeliver(misdirected)).toBe(403);

    const imported = [];
    for (const [index, boardId] of [board.key, key].entries()) {
      expect(await hubs[index].openIssue({ title: boardId })).toBe(2);
      const importing = `mutation { importIssues(boardId: "${boardId}", issues: ["2"]) { ... on Imports { issues { cardId } } } }`;
      const [{ cardId }] = (await sluice.owner.request(importing)).issues;
      imported.push(await sluice.owner.request(`{ repositoryOf(cardId: "${cardId}") { key } }`));
    }
    expect(imported).toEqual([{ key: board.key }, { key }]);

    await must(sluice.owner.request(`mutation { disconnectForge(boardId: "${key}") { __typename } }`));
    const { repositories } = await sluice.owner.request(
      `{ board(key: "${board.key}") { repositories { deliversBy } } }`,
    );
    expect(repositories).toEqual([{ deliversBy: 'pull_request' }, { deliversBy: 'push' }]);
  } finally {
    await Promise.all(hubs.map((hub) => hub.stop()));
  }
});

test('agents take a card through a repository that delivers in its own way, and CI can name it', async () => {
  const board = await TestBoard.create(sluice, { script: DILIGENT, files: demanding('has_page', 'src/page.html') });
  const api = createRepository(scratchFolder(sluice.folder));
  const { key } = await must(add(board, api));
  expect((await sluice.cli('repo', 'set', key, '--deliver-by', 'pull_request')).stdout).toContain(
    'no forge is connected',
  );

  const { runs } = await sluice.until(await board.card({ ...READY, repository: 'api' }), isFinished);
  expect(runs.map(({ specialist }) => specialist)).toEqual(['dev-executor', 'review-guard', 'pr-publisher']);

  const head = commit(api, { 'notes.md': 'The mirror lacks this commit.\n' });
  const env = { SLUICE_URL: sluice.url, SLUICE_TOKEN: await sluice.token('ci') };
  await sluice.cli('fitness', 'run', '--post', '--board', key, { cwd: api, env });
  expect(await sluice.sql('SELECT "repositoryKey" AS key FROM "CiReport" WHERE commit = $1', [head])).toEqual([
    { key },
  ]);
});

test('a stored board comes through the migration with its connection, its webhook and its results', async () => {
  const board = await TestBoard.create(sluice);
  const hub = await startGitHub({ from: board.repo });
  try {
    await must(connectForge(sluice.owner, board.key, { ...hub.address, token: hub.token }));
    await must(sluice.owner.request(`mutation { setUpForgeWebhook(boardId: "${board.key}") { __typename } }`));
    const [{ sealed }] = await sluice.sql('SELECT sealed FROM "ForgeConnection" WHERE "boardKey" = $1', [board.key]);
    const { url, repository } = hub.address;
    const purpose = `${board.key}/forge/github/${url}/${repository}`;
    expect(new SecretKey(sluice.home).open(sealed, purpose)).toContain(hub.token);
    expect(hub.hooks[0].url).toBe(`${sluice.url}/api/boards/${board.key}/forge/webhook`);
  } finally {
    await hub.stop();
  }

  await sluice.sql('CREATE DATABASE older');
  const older = (statement) => sluice.sql(statement, undefined, 'older');
  const folder = join(ROOT, 'prisma/migrations');
  const names = readdirSync(folder).filter((name) => /^\d/.test(name));
  const run = (some) => older(some.map((name) => readFileSync(join(folder, name, 'migration.sql'), 'utf8')).join('\n'));
  const cut = names.findIndex((name) => name.endsWith('_repositories'));
  await run(names.slice(0, cut));
  await older(`
    INSERT INTO "Board" (key, repo, base, folder, "workflowId", executor, manual, "maxRuns", "keptFiles")
      VALUES ('OLD', '/old', 'trunk', 'OLD-1', 'default', 'host', true, 3, '{"fitness/checks.md": "kept"}');
    INSERT INTO "ForgeConnection" VALUES ('OLD', 'github', 'u', 'r', 'c', 'sealed', NULL, 'bug', 60, 'owner', now());
    INSERT INTO "CiReport" VALUES (DEFAULT, 'OLD', 'c1', 'd', '{}', 'ci', now());
    INSERT INTO "ForgeChecks" VALUES ('OLD', 'c1', '[]', now());
    INSERT INTO "ForgeWebhook" VALUES ('OLD', 'w1', now());
    INSERT INTO "CheckResult" VALUES ('OLD', 'k', '{}', now())`);
  const [before] = await older('SELECT * FROM "ForgeConnection"');
  await run(names.slice(cut));

  expect(await older('SELECT * FROM "ForgeConnection"')).toEqual([{ ...before, repositoryKey: 'OLD' }]);
  for (const table of ['CiReport', 'ForgeChecks', 'ForgeWebhook', 'CheckResult'])
    expect(await older(`SELECT "repositoryKey" FROM "${table}"`)).toEqual([{ repositoryKey: 'OLD' }]);
  expect(await older('SELECT * FROM "Board"')).toMatchObject([
    { repo: '/old', base: 'trunk', folder: 'OLD-1', keptFiles: { 'fitness/checks.md': 'kept' } },
  ]);
});
