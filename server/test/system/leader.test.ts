import { generateKeyPairSync } from 'node:crypto';
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { must, TestBoard } from '../support/board.js';
import { cardInDone, deliver, deliveryOnce, hasLanded } from '../support/delivery.js';
import { connectForge, setUpWebhook } from '../support/forges/gitea.js';
import { startGitHub } from '../support/forges/github.js';
import { bareRepository, featureInDone, setHook, trailersOn } from '../support/landing.js';
import { Latch } from '../support/latch.js';
import { verifyReceipt } from '../support/receipts.js';
import { Receiver } from '../support/receiver.js';
import { commit, createRepository, fitnessFile, git, GOOD_CHANGE, SHOP, UNIT_TESTS } from '../support/repository.js';
import { Reviewing } from '../support/review.js';
import { scratchFolder } from '../support/scratch.js';
import { Team } from '../support/team.js';

const { privateKey, publicKey } = generateKeyPairSync('ed25519');

const home = scratchFolder();

let team, worker;
const forges = [];
beforeAll(async () => {
  writeFileSync(join(home, 'receipt.key'), privateKey.export({ type: 'pkcs8', format: 'pem' }));
  team = await Team.start({}, { servers: [{ home }], workers: [{ env: { SLUICE_PUBLIC_URL: undefined } }] });
  [worker] = team.workers;
});
afterAll(async () => {
  await Promise.all([team.remove(), ...forges.map((forge) => forge.stop())]);
  rmSync(home, { recursive: true });
});

const once = (id, condition) => deliveryOnce(team.owner, id, condition);
const asksPerson = (card) => card.attention;
const landings = ({ history }) => history.filter(({ text }) => text.includes('landed'));

async function forgeFor(key, from) {
  const forge = await startGitHub({ from });
  forges.push(forge);
  return Object.assign(forge, {
    connect: () => must(connectForge(team.owner, key, { ...forge.address, ...forge.credentials, pollSeconds: 86_400 })),
  });
}

test('a server with an empty folder goes on from a leader that is killed in the middle of a push', async () => {
  const [first] = team.servers;
  const { repo } = bareRepository(team);
  const board = await TestBoard.create(team, { repo, settings: { delivery: { method: 'squash' } } });
  const receiver = await Receiver.start();
  await team.owner.request(
    `mutation { addWebhook(boardId: "${board.key}", url: "${receiver.url}", allowPrivate: true) { __typename } }`,
  );
  const card = await featureInDone(board, 'a');
  const review = new Reviewing(board.person, card.id);
  await must(review.look());

  const ahead = await TestBoard.create(team);
  const forge = await forgeFor(ahead.key, ahead.repo);
  const unpushed = commit(ahead.repo, { 'private.md': 'Not for the forge.\n' });
  const onUnpushed = await cardInDone(ahead);
  await forge.connect();

  setHook(repo, 'post-receive', `rm "$0"; kill -9 ${first.process.pid}`);
  await deliver(board.person, card.id).catch(() => 'The answer may be lost.');
  await first.exited;
  await team.addServer();

  const landed = await once(card.id, hasLanded);
  expect(landed.landing).toMatchObject({ commit: git(repo, 'rev-parse', 'main'), method: 'squash' });
  expect([trailersOn(repo), landings(landed).length]).toEqual([[card.id], 1]);
  expect((await review.changes({ commit: card.commit })).files.map(({ path }) => path)).toContain('src/a.js');
  expect(await verifyReceipt(team, card.id, repo)).toMatchObject({ verified: true });
  expect((await team.cli('key')).stdout).toBe(publicKey.export({ type: 'spki', format: 'pem' }));

  await receiver.event('delivery.landed');
  const links = new Set(receiver.requests.map(({ json }) => json.data.card.url));
  expect(links).toContain(`${team.url}/?board=${board.key}&card=${card.id}`);
  expect(links).not.toContain(null);

  await must(deliver(ahead.person, onUnpushed.id, 'publish'));
  const { order } = await once(onUnpushed.id, (now) => now.order?.wait ?? now.pullRequest);
  expect(order.wait).toContain(`it was built on ${unpushed.slice(0, 7)}`);
  await must(ahead.person.steer('stop', onUnpushed.id));
});

test("a landing's checks run on a worker, stop with the card, and outlast that worker and a frozen leader", async () => {
  const latch = await Latch.create();
  const held = { name: 'held', command: `if [ -e src/a.js ] && [ -e newcomer ]; then ${latch.command}; fi` };
  const { repo, pushes } = bareRepository(team, { ...SHOP, 'fitness/tests.md': fitnessFile(UNIT_TESTS, held) });
  const board = await TestBoard.create(team, { repo });
  const { id } = await featureInDone(board, 'a');
  pushes({ newcomer: '' });

  await must(deliver(board.person, id));
  await latch.reached();
  await must(board.person.steer('stop', id));
  await latch.deserted();

  await must(deliver(board.person, id));
  await latch.reached(2);
  await worker.stop('SIGKILL');
  expect(await once(id, ({ order }) => order.wait)).toMatchObject({
    order: { wait: expect.stringMatching(/^Waiting for a worker/) },
    attention: null,
  });
  const frozen = await team.leader();
  const [, next] = await Promise.all([worker.start(), team.addServer()]);
  await latch.reached(3);

  await frozen.freeze();
  latch.open();
  await deliveryOnce(next.owner, id, hasLanded).finally(() => frozen.process.kill('SIGCONT'));
  while (!frozen.errors.includes('The database is back')) await next.owner.get(id);

  expect([trailersOn(repo), landings(await once(id, hasLanded)).length]).toEqual([[id], 1]);
  expect(await team.sql(`SELECT type FROM "Event" WHERE "cardId" = $1 AND type = 'delivery_set_back'`, [id])).toEqual(
    [],
  );
});

test('each part of a spanning card gets a pull request, and follows it by webhooks to either server', async () => {
  const workflowYaml = 'id: early\nlanes: [{id: work, exit: [committed, published]}, {id: done}]';
  const board = await TestBoard.create(team, { workflowYaml });
  const api = createRepository(scratchFolder(team.folder));
  const { key } = await must(
    team.owner.request(
      `mutation { addRepository(boardId: "${board.key}", repo: "${api}", name: "api") { ... on Repository { key } } }`,
    ),
  );
  const { repositories } = await team.owner.request(`{ board(key: "${board.key}") { repositories { name } } }`);
  const hubs = [await forgeFor(board.key, board.repo), await forgeFor(key, api)];
  for (const hub of hubs) await hub.connect();
  await must(setUpWebhook(team.owner, key));
  const whole = await board.card({ repositories: repositories.map(({ name }) => name) });
  const [proven, early] = [2, 3].map((number) => `${board.key}-${number}`);

  commit((await must(board.builder.claim(proven))).worktree, GOOD_CHANGE);
  expect(
    await team.cli('card', 'waive', proven, 'published', '--reason', 'It goes with the other part.'),
  ).toMatchObject({ code: 0 });
  await must(board.builder.move(proven, 'done'));
  const { worktree } = await must(board.builder.claim(early));
  commit(worktree, GOOD_CHANGE);
  await board.builder.move(early, 'done');
  expect((await once(early, asksPerson)).attention.reason).toBe('publish');

  await must(deliver(board.person, whole, 'publish'));
  for (const [index, id] of [proven, early].entries()) {
    const { provenCommit } = await once(id, (card) => card.delivery?.state === 'published');
    expect(hubs[index].request(1).head).toBe(provenCommit);
  }

  const leader = await team.leader();
  const isFollower = (server) => server !== leader && !server.process.signalCode;
  const follower = team.servers.find(isFollower) ?? (await team.addServer());
  const [hook] = hubs[1].hooks;
  hook.url = follower.url + new URL(hook.url).pathname;
  const theirs = await hubs[1].push(`sluice/${early}`, { 'notes.md': 'From a teammate.\n' });
  await once(early, ({ pullRequest }) => pullRequest.head === theirs);
  expect(git(worktree, 'rev-parse', 'HEAD')).toBe(theirs);
  const { json } = await team.cli('forge', 'show', key, '--json');
  expect(json).toMatchObject({ polledAt: expect.any(String), webhookAt: expect.any(String) });
});
