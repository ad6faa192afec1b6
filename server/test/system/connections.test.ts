import { spawnSync } from 'node:child_process';
import { chmodSync, existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import which from 'which';
import { gitTo } from '../../src/infra/git/remote.js';
import { must, TestBoard } from '../support/board.js';
import { cardInDone, deliver, deliveryOnce } from '../support/delivery.js';
import { connectForge, setUpWebhook } from '../support/forges/gitea.js';
import { startGitHub } from '../support/forges/github.js';
import { listen } from '../support/forges/mock-server.js';
import { commit, git } from '../support/repository.js';
import { writeFiles } from '../support/scratch.js';
import { Sluice } from '../support/sluice.js';

const sluice = new Sluice();
const overheard = join(sluice.folder, 'overheard');
const mocks = [];

/** The server's git notes its arguments, and the user's credential helper and hooks note all that they are given. */
beforeAll(async () => {
  const spy = `#!/bin/sh\nenv >> ${overheard}\ncat >> ${overheard}\n`;
  const programs = {
    'bin/git': `#!/bin/sh\necho "$@" >> ${overheard}\nexec ${await which('git')} "$@"\n`,
    'hooks/pre-push': spy,
    helper: spy,
  };
  const { HOME } = sluice.env;
  writeFiles(HOME, programs);
  writeFiles(HOME, { '.gitconfig': `[credential]\nhelper = ${HOME}/helper\n[core]\nhooksPath = ${HOME}/hooks\n` });
  for (const name of Object.keys(programs)) chmodSync(join(HOME, name), 0o755);
  sluice.env.PATH = `${HOME}/bin:${sluice.env.PATH}`;
  await sluice.up();
});
afterAll(() => Promise.all([sluice.remove(), ...mocks.map((mock) => mock.stop())]));

/** A board on a local checkout, whose origin is a GitHub. */
async function boardWithOrigin(options = {}) {
  const board = await TestBoard.create(sluice);
  const hub = await startGitHub({ from: board.repo, ...options });
  mocks.push(hub);
  git(board.repo, 'remote', 'add', 'origin', hub.cloneUrl);
  return { board, hub, key: board.key, forge: { kind: 'github', token: hub.token } };
}

const deliveryBy = async (key) =>
  (await sluice.owner.request(`{ board(key: "${key}") { settings } }`)).settings.delivery?.by;

test("the base becomes the forge's, unpushed commits stay at home, and the token is told to nobody", async () => {
  const { board, hub, key } = await boardWithOrigin();
  commit(board.repo, { 'private.md': 'Not yet.\n' });
  const early = await cardInDone(board);
  await hub.push('main', { 'theirs.md': 'Pushed by a teammate.\n' });

  const connected = await sluice.cli('forge', 'connect', key, '--kind', 'github', { input: hub.token });
  expect(connected.stdout).toContain('with commits that the forge lacks');
  const { worktree, id } = await board.cardInDev();
  expect(['theirs.md', 'private.md'].map((name) => existsSync(join(worktree, name)))).toEqual([true, false]);

  await must(deliver(board.person, early.id, 'publish'));
  const { order } = await deliveryOnce(board.person, early.id, (card) => card.order?.wait);
  expect(order.wait).toContain('not on the forge');
  expect(hub.headOf(`sluice/${early.id}`)).toBeNull();

  await must(board.builder.update(id, { comment: `I found ${hub.token}` }));
  expect(JSON.stringify(await sluice.owner.history(id))).toContain('I found [secret]');
  const forms = [hub.token, btoa(`x-access-token:${hub.token}`)];
  const found = spawnSync('grep', ['-rlF', ...forms.flatMap((form) => ['-e', form]), sluice.folder], {
    encoding: 'utf8',
  });
  expect(found.stdout + sluice.errors).toBe('');
  expect(readFileSync(overheard, 'utf8')).toContain(hub.cloneUrl);

  expect(await deliveryBy(key)).toBe('pull_request');
  expect((await sluice.cli('forge', 'disconnect', key)).code).toBe(0);
  expect(await deliveryBy(key)).toBeUndefined();
  expect(existsSync(join((await board.cardInDev()).worktree, 'private.md'))).toBe(true);
});

test('connecting says what is wrong and changes nothing, and each secret is told at most once', async () => {
  const { board, hub, key, forge } = await boardWithOrigin({ app: true });
  const stranger = await startGitHub({ files: { 'other.md': 'Another project.\n' } });
  mocks.push(stranger);
  const admin = await board.client('admin');
  const why = async (client, given) => (await connectForge(client, key, { ...forge, ...given })).error?.message;
  const elsewhere = { url: stranger.url, token: stranger.token };

  expect(await why(admin, { token: 'not-the-token' })).toContain('wrong, expired or revoked');
  expect(await why(admin, { token: null, appId: '42', privateKey: 'x' })).toContain('not a private key');
  expect(await why(admin, elsewhere)).toContain('Only an admin of the whole server');
  expect(stranger.calls).toEqual([]);
  expect(await why(sluice.owner, elsewhere)).toContain('shares no history');
  expect(await why(sluice.owner, { repository: 'team/other' })).toContain('Check the address');
  expect([await deliveryBy(key), await admin.request(`{ forge(boardId: "${key}") { url } }`)]).toEqual([
    undefined,
    null,
  ]);

  // Issues may come from another repository, which a setting must not turn into the board's base.
  const byRequest = () =>
    admin.request(
      `mutation ($settings: JSON) { configureBoard(key: "${key}", settings: $settings) { ... on Refusal { code message } } }`,
      { settings: { delivery: { by: 'pull_request' } } },
    );
  await must(connectForge(sluice.owner, key, { ...forge, ...elsewhere, issuesOnly: true }));
  expect((await byRequest()).error?.message).toMatch(/cannot deliver by pull request.*shares no history/);

  const { webhookSecret } = await must(
    connectForge(admin, key, { ...forge, url: hub.url, issuesOnly: true, importLabel: '待办' }),
  );
  expect(await why(sluice.owner, { url: stranger.url, token: null })).toContain('Give a token');
  const keyFile = join(sluice.env.HOME, 'app.pem');
  writeFileSync(keyFile, JSON.stringify(hub.app.credentials.privateKey));
  const again = await sluice.cli('forge', 'connect', key, '--app-id', '42', '--key-file', keyFile, '--json');
  const kept = { appId: '42', issuesOnly: true, importLabel: '待办' };
  expect(again.json).toMatchObject({ webhookSecret: null, connection: kept });
  expect(await must(setUpWebhook(admin, key))).toMatchObject({ webhookSecret: null });
  expect(hub.hooks).toMatchObject([{ url: `${sluice.url}/api/boards/${key}/forge/webhook`, secret: webhookSecret }]);
  const renewed = (await must(setUpWebhook(admin, key, true))).webhookSecret;
  expect([renewed.length, renewed === webhookSecret]).toEqual([webhookSecret.length, false]);
  const changed = await sluice.cli('forge', 'set', key, '--import-label', '', '--poll-seconds', '5', '--json');
  expect(changed.json).toMatchObject({ importLabel: null, pollSeconds: 5 });
  await must(byRequest());
  const { notes } = await must(connectForge(admin, key, { token: hub.fineGrained.token }));
  expect(notes).toEqual([expect.stringContaining('not the check runs of other apps')]);
});

test('a connection outlives a restart, and without its key the board does not fall back to the checkout', async () => {
  const { board, key, forge } = await boardWithOrigin();
  await must(connectForge(sluice.owner, key, forge));
  const id = await board.cardInTodo();
  const keyFile = join(sluice.home, 'secret.key');
  await sluice.stop();
  renameSync(keyFile, `${keyFile}.away`);
  await sluice.up();

  const failure = async () => (await sluice.owner.request(`{ forge(boardId: "${key}") { failure } }`)).failure;
  expect(await failure()).toContain('cannot be decrypted');
  expect((await sluice.owner.claim(id)).error.message).toContain('cannot be decrypted');
  renameSync(`${keyFile}.away`, keyFile);
  await must(sluice.owner.claim(id));
});

test('git does not take the credential along a redirect', async () => {
  const seen = [];
  const elsewhere = await listen(({ headers }) => (seen.push(headers), { status: 404 }));
  const moved = await listen(({ url }) => ({
    status: 301,
    headers: { location: elsewhere.url + url.pathname + url.search },
  }));
  const remote = {
    url: `${moved.url}/team/shop.git`,
    login: async () => ({ username: 'a', password: 'a-long-secret' }),
  };
  await expect(gitTo(remote, 10_000, sluice.folder, ['ls-remote', remote.url])).rejects.toThrow('301');
  await Promise.all([elsewhere.close(), moved.close()]);
  expect(seen).toEqual([]);
});
