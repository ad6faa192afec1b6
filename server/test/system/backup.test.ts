import { randomBytes } from 'node:crypto';
import {
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { migrate, shippedMigrations } from '../../dist/infra/database/migrate.js';
import { OwnPostgres, repack, sqlOn } from '../support/backups.js';
import { must, TestBoard } from '../support/board.js';
import { GraphqlClient } from '../support/clients.js';
import { deliver, deliveryOnce, hasLanded, land } from '../support/delivery.js';
import { bareRepository, feature, featureInDone, trailersOn } from '../support/landing.js';
import { Latch } from '../support/latch.js';
import { verifyReceipt } from '../support/receipts.js';
import { Receiver } from '../support/receiver.js';
import { commit, createRepository, git } from '../support/repository.js';
import { APPROVAL, PLAN, STORY } from '../support/sample.js';
import { build, DILIGENT, move, READY, scene } from '../support/scenes.js';
import { ROOT, scratchFolder, writeFiles } from '../support/scratch.js';
import { Sluice } from '../support/sluice.js';

// The tests are one story, in order: a busy server is backed up, moved to a team's own Postgres, and moved back.

const ODD_TEXT = 'nul \u0000, tab \t, line\n\\.\n\\N and 🦦';
const LOG = randomBytes(3_000_000).toString('base64');

let original, copy, postgres, file, latch, receiver, shop, busy, cards, before;
const others = [];
beforeAll(async () => {
  [original, latch, receiver] = await Promise.all([Sluice.start(), Latch.create(), Receiver.start()]);
  postgres = await OwnPostgres.start(scratchFolder(original.folder));
  file = join(original.folder, 'nightly.tar.gz');
});
afterAll(async () => {
  await Promise.all([copy, ...others].map((sluice) => sluice?.remove()));
  await postgres?.stop();
  await original.remove();
});

const emptyFolder = (env) => others[others.push(new Sluice(env)) - 1];
const folderOf = ({ home }, { key }) =>
  join(
    home,
    'repos',
    readdirSync(join(home, 'repos')).find((name) => name.startsWith(`${key}-`)),
  );

const LASTING = `SELECT (SELECT json_agg(data::text || extract(epoch FROM at) ORDER BY id) FROM "Event"
    WHERE "cardId" = 'B1-1' AND type <> 'worker_released') AS history,
  (SELECT json_agg(envelope) FROM "Receipt" WHERE "cardId" = 'B1-1') AS receipts`;

test('a backup is taken while cards move, an agent works and a check is pending', async () => {
  const settings = { delivery: { method: 'squash' } };
  shop = await TestBoard.create(original, { repo: bareRepository(original).repo, settings });
  const landed = await featureInDone(shop, 'landed');
  await must(shop.person.update(landed.id, { comment: 'ODD' }));
  // No person can type all of it, but a check can print it.
  await original.sql(`UPDATE "Event" SET data = replace(data::text, '"ODD"', $1)::json`, [JSON.stringify(ODD_TEXT)]);
  await land(shop, landed.id);
  const [ready, late, amended] = [
    await featureInDone(shop, 'ready'),
    await featureInDone(shop, 'late'),
    await featureInDone(shop, 'amended'),
  ];
  await original.cli('secret', 'set', shop.key, 'SHOP_KEY', '--for', 'checks', { input: 'open-sesame' });
  await original.cli('webhook', 'add', shop.key, receiver.url, '--name', 'ours', '--allow-private');
  writeFiles(folderOf(original, shop), { 'files/config/.env': 'PORT=1\n' });
  symlinkSync('config', join(folderOf(original, shop), 'files/link'));

  const unjudged = await shop.cardInDev();
  writeFiles(unjudged.worktree, { '.sluice-artifacts/run.log': LOG });
  const artifact = await must(shop.builder.attach(unjudged.id, 'log', '.sluice-artifacts/run.log'));
  unjudged.commit = commit(unjudged.worktree, feature('unjudged'));
  writeFiles(unjudged.worktree, { 'src/draft.js': 'half done' });

  const command = `test "$SHOP_KEY" = open-sesame && node test/pending.test.js && ${latch.command}`;
  const pending = await shop.cardBuilt(feature('pending'), { paths: ['**'], verify: [{ criterion: 'AC1', command }] });
  await shop.builder.move(pending.id, 'review', { wait: false });

  const draft = { run: 'test -e test/draft.txt || echo "$PWD" > test/draft.txt' };
  const script = [scene('dev', [draft, { run: latch.command }, ...build(), move('review')]), ...DILIGENT];
  const source = createRepository(scratchFolder(original.folder));
  commit(source);
  const shallow = scratchFolder(original.folder);
  git(source, 'clone', '--bare', '--depth=1', `file://${source}`, shallow);
  busy = await TestBoard.create(original, { script, repo: shallow, settings: { delivery: { start: 'land' } } });
  const running = { id: await busy.card(READY) };
  await latch.reached(2);
  cards = { landed, ready, late, amended, unjudged, artifact, pending, running };

  let [isTaken, moves] = [false, 0];
  const keepMoving = async () => {
    for (; !isTaken; moves++) await must(shop.person.move(await shop.card({ story: STORY, plan: PLAN }), 'todo'));
  };
  before = { key: (await original.cli('key')).stdout, receipt: await original.cli('card', 'receipt', landed.id) };
  const [{ json }] = await Promise.all([
    original.cli('backup', file, '--json').finally(() => (isTaken = true)),
    keepMoving(),
  ]);

  expect(json).toMatchObject({ file, boards: 2, gaps: [expect.stringMatching(/files\/link, which is a link/)] });
  expect(json.cards).toBeGreaterThan(7);
  expect(moves).toBeGreaterThan(2);
  expect(statSync(file).mode & 0o777).toBe(0o600);
  expect((await original.owner.get(running.id)).runs).toMatchObject([{ state: 'running' }]);
  expect(git(unjudged.worktree, 'status', '--porcelain')).toBe('?? src/draft.js');
  expect((await original.cli('backup', file)).stderr).toContain(`${file} exists`);
  expect((await original.cli('restore', file)).stderr).toContain(`${original.home} is not empty`);
  const inUse = await emptyFolder({ SLUICE_DATABASE_URL: original.databaseUrl() }).cli('restore', file);
  expect(inUse.stderr).toContain('Sluice is running on this database');
  expect(original.errors).toBe('');
  before.rows = await original.sql(LASTING);
  expect(before.rows[0].history.join()).toContain(JSON.stringify(ODD_TEXT));
});

test('it restores to another Postgres, under an ordinary role, where the unlanded cards land, and only once', async () => {
  const { landed, ready, late, amended, unjudged, artifact, pending, running } = cards;
  await must(original.owner.steer('stop', pending.id));
  await land(shop, late.id);
  await must(shop.person.move(amended.id, 'dev', { reason: 'It should be 2.' }));
  commit((await must(shop.builder.claim(amended.id))).worktree, feature('amended', 2));
  git(amended.worktree, 'push', shop.repo, 'HEAD:refs/heads/theirs');
  const squashed = ['commit-tree', git(shop.repo, 'merge-tree', '--write-tree', 'main', 'theirs'), '-p', 'main'];
  // A title can read like another card's trailer.
  const message = `Sluice-Card: ${ready.id}\n\nSluice-Card: ${amended.id}`;
  git(shop.repo, 'update-ref', 'refs/heads/main', git(shop.repo, ...squashed, '-m', message));
  await original.stop();
  const sent = receiver.requests.length;
  latch.open();

  const url = await postgres.database();
  copy = new Sluice({ SLUICE_DATABASE_URL: url });
  const { json } = await copy.cli('restore', file, '--json');
  expect(json).toMatchObject({ pausedBoards: [busy.key], disabledWebhooks: [{ board: shop.key, name: 'ours' }] });
  const miscounted = `SELECT lane FROM "Card" GROUP BY lane HAVING count(*) <> (SELECT sum(count) FROM "Tally" WHERE name = lane)`;
  expect(await sqlOn(url, miscounted)).toEqual([]);
  await expect(sqlOn(url, 'DELETE FROM "Receipt"')).rejects.toThrow('append-only');
  await expect(sqlOn(url, 'DELETE FROM "Board"')).rejects.toThrow('foreign key');
  const fromBefore = await original.cli('up', '--port', '0', { env: { SLUICE_DATABASE_URL: url } });
  expect(fromBefore.stderr).toContain(`${original.home} is from before this database was restored`);
  await copy.up();
  for (const name of ['person', 'builder', 'reviewer']) shop[name] = new GraphqlClient(copy.url, shop[name].token);

  await land(shop, ready.id);
  await land(shop, late.id);
  await must(deliver(shop.person, amended.id));
  const held = await deliveryOnce(shop.person, amended.id, ({ attention }) => attention);
  expect(held.attention.message).toContain(`main already has a landing of ${amended.id}`);
  await copy.until(pending.id, ({ lane }) => lane === 'review');
  await must(shop.reviewer.claim(pending.id));
  await must(shop.reviewer.update(pending.id, { review: APPROVAL }));
  await must(shop.reviewer.move(pending.id, 'done'));
  await land(shop, pending.id);
  expect(trailersOn(shop.repo)).toEqual([landed, late, amended, ready, pending].map(({ id }) => id));

  expect((await copy.owner.get(running.id)).runs.map(({ state }) => state)).toEqual(['interrupted', 'queued']);
  await copy.cli('board', 'resume', busy.key);
  await copy.until(running.id, hasLanded);
  expect(git(busy.repo, 'show', 'main:test/draft.txt')).toContain(original.home);

  const { worktree } = await must(shop.builder.claim(unjudged.id));
  expect(worktree).toContain(copy.home);
  expect(git(worktree, 'merge-base', 'HEAD', unjudged.commit)).toBe(unjudged.commit);
  expect(readFileSync(join(worktree, 'src/draft.js'), 'utf8')).toBe('half done');
  const kept = await fetch(`${copy.url}/api/artifacts/${artifact.id}`, { headers: copy.owner.headers });
  expect((await kept.text()) === LOG).toBe(true);
  expect(readFileSync(join(folderOf(copy, shop), 'files/config/.env'), 'utf8')).toBe('PORT=1\n');
  expect(await sqlOn(url, LASTING)).toEqual(before.rows);
  expect((await copy.cli('key')).stdout).toBe(before.key);
  expect(await verifyReceipt(copy, late.id, shop.repo)).not.toHaveProperty('error');
  expect(Number((await shop.card()).split('-')[1])).toBeGreaterThanOrEqual(json.cards);
  expect(receiver.requests).toHaveLength(sent);
  expect(copy.errors).toBe('');
});

test('a stopped folder is backed up with its worktrees, and comes back to a built-in Postgres though its source lost commits', async () => {
  const { id } = cards.unjudged;
  const newest = commit(join(folderOf(copy, shop), 'worktrees', id), { 'src/draft.js': 'done' });
  await copy.stop();
  const key = readFileSync(join(copy.home, 'secret.key'), 'utf8');
  const second = join(copy.folder, 'second.tar.gz');
  writeFileSync(second, 'an older one');
  expect((await copy.cli('backup', second, '--force', '--json')).json.gaps).toEqual([]);

  const home = emptyFolder({ SLUICE_SECRET_KEY: key });
  expect((await home.cli('restore', second, '--pause')).stdout).toContain(`sluice board resume ${shop.key}`);
  expect(existsSync(join(home.home, 'secret.key'))).toBe(false);
  git(shop.repo, 'update-ref', '-d', 'refs/heads/theirs');
  git(shop.repo, 'update-ref', 'refs/heads/main', git(shop.repo, 'rev-list', '--max-parents=0', 'main'));
  git(shop.repo, 'gc', '--prune=now');
  await home.up();

  const { json } = await home.cli('card', 'diff', id, '--json');
  expect(json.commit).toBe(newest);
  expect(await home.sql(LASTING)).toEqual(before.rows);
  await home.stop();
});

test('a backup from before the last migrations opens, with the sample’s repository in its new place', async () => {
  const [from, to] = [await postgres.database(), await postgres.database()];
  const [old, later] = [emptyFolder({ SLUICE_DATABASE_URL: from }), emptyFolder({ SLUICE_DATABASE_URL: to })];
  const names = shippedMigrations().map(({ name }) => name);
  const folder = join(old.folder, 'migrations');
  for (const name of names.filter((one) => one <= '20270104140000_team'))
    cpSync(join(ROOT, 'prisma/migrations', name), join(folder, name), { recursive: true });
  await sqlOn(from, (client) => migrate(client, folder));
  await sqlOn(from, `CREATE TABLE theirs (id serial); INSERT INTO "DailyUsage" VALUES ('A', 'day', pi(), NULL, NULL)`);
  const sample = join(old.home, 'demo-shop');
  mkdirSync(sample, { recursive: true });
  createRepository(sample);
  await sqlOn(
    from,
    `INSERT INTO "Board" (key, repo, base, folder, "workflowId", executor, manual, "maxRuns")
     VALUES ('DEMO', '${sample}', 'main', 'DEMO-a', 'default', 'host', false, 3)`,
  );

  expect((await old.cli('backup', 'old.tar.gz')).stderr).toContain('Not saved: The base branch of repos/DEMO-a');
  expect(await later.cli('restore', join(old.folder, 'old.tar.gz'))).toMatchObject({ code: 0, stderr: '' });

  expect(readdirSync(folder).length).toBeLessThan(names.length);
  expect(await sqlOn(to, 'SELECT FROM _prisma_migrations')).toHaveLength(names.length);
  const kept = `SELECT seconds = pi() AS exact, to_regclass('theirs') AS theirs FROM "DailyUsage"`;
  expect(await sqlOn(to, kept)).toEqual([{ exact: true, theirs: null }]);
  const [{ repo }] = await sqlOn(to, 'SELECT repo FROM "Board"');
  expect(repo).toBe(join(later.home, 'demo-shop'));
  expect(git(repo, 'status', '--porcelain=2', '--branch')).toBe(git(sample, 'status', '--porcelain=2', '--branch'));
  const again = await emptyFolder({ SLUICE_DATABASE_URL: to }).cli('restore', join(old.folder, 'old.tar.gz'));
  expect(again.stderr).toMatch(/The database team\d is not empty/);
});

describe('a restore refuses, and leaves nothing', () => {
  const bytes = (change) => (path) => writeFileSync(path, change(readFileSync(file)));
  const entries = (change) => (path) => repack(file, path, change);
  const plus = (header) => entries((all) => [...all, [header, '']]);
  const laterMigration = ([[header, manifest], ...rest]) => [
    [header, String(manifest).replace('_init"', '_later"')],
    ...rest,
  ];

  let url;
  beforeAll(async () => (url = await postgres.database()));

  test.each(
    [
      ['a cut file', bytes((all) => all.subarray(0, -3)), 'bad is cut short or damaged'],
      ['a changed byte', bytes((all) => all.fill(~all[2e6], 2e6, 2e6 + 1)), 'bad is cut short or damaged'],
      ['another kind of file', bytes(() => '-- PostgreSQL database dump'), 'bad is not a Sluice backup'],
      ['a newer backup', entries(laterMigration), 'bad is from a newer Sluice'],
      ['a path that leaves the folder', plus({ name: 'repos/B1/files/../../../../out' }), 'no part of a backup'],
      ['a link', plus({ name: 'repos/B1/files/up', type: 'symlink', linkname: '../../../..' }), 'no part of a backup'],
      ['missing rows', entries((all) => all.filter(([{ name }]) => !name.includes('/Event/'))), '0 rows of Event'],
      ['another key', bytes((all) => all), 'SLUICE_SECRET_KEY is not the key', { SLUICE_SECRET_KEY: 'ab'.repeat(32) }],
    ].map(([what, write, words, env]) => ({ what, write, words, env })),
  )('$what', async ({ write, words, env }) => {
    const sluice = emptyFolder({ SLUICE_DATABASE_URL: url, ...env });
    await write(join(sluice.folder, 'bad'));

    const { code, stderr } = await sluice.cli('restore', 'bad');

    expect([code, stderr]).toEqual([1, expect.stringContaining(words)]);
    expect(readdirSync(sluice.folder).sort()).toEqual(['bad', 'shared', 'user']);
    expect(await sqlOn(url, `SELECT FROM pg_tables WHERE schemaname = 'public'`)).toEqual([]);
  });
});
