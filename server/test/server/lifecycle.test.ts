import { chmodSync, existsSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { TestBoard } from '../support/board.js';
import { processesNaming } from '../support/processes.js';
import { scratchFolder } from '../support/scratch.js';
import { Sluice } from '../support/sluice.js';

const made = [];
const prepare = (env) => made[made.push(new Sluice(env)) - 1];
async function start(env) {
  const sluice = prepare(env);
  await sluice.up();
  return sluice;
}
afterEach(() => Promise.all(made.splice(0).map((sluice) => sluice.remove())));

const postgresOf = (sluice) => processesNaming(realpathSync(join(sluice.home, 'postgres')));

test('the demo takes three cards to Done, refusing the one that lies, and leaves nothing running', async () => {
  const sluice = prepare();
  const { code, stdout, stderr } = await sluice.cli('up', '--port', '0', '--demo', '--exit-when-done');

  expect({ code, stderr }).toEqual({ code: 0, stderr: '' });
  expect(stdout).toContain('scripted');
  expect(stdout).toMatch(/DEMO-2 .*All tests pass[^]*DEMO-2 .*refused\. fitness[^]*DEMO-2 .*from review to done/);
  expect(stdout).toMatch(/All 3 cards are Done.*http:\/\/127\.0\.0\.1:\d+\/\?board=DEMO/);
  expect(postgresOf(sluice)).toEqual([]);

  const again = await sluice.cli('up', '--port', '0', '--demo', '--exit-when-done');
  expect(again).toMatchObject({ code: 0, stdout: expect.stringContaining('All 3 cards are Done') });
});

describe('it refuses to start, with the reason,', () => {
  const refusal = async (sluice, ...args) => {
    const { code, stderr } = await sluice.cli('up', '--port', '0', ...args);
    expect(code).toBe(1);
    expect(stderr).not.toMatch(/\n +at /);
    return stderr;
  };

  test('beside a server that began in the same instant or earlier, which goes on unharmed', async () => {
    const [one, second] = [prepare(), prepare()];
    const twins = [one, prepare({ SLUICE_HOME: one.home })];
    const starts = await Promise.allSettled(twins.map((twin) => twin.up()));
    const first = twins.find(({ url }) => url);
    expect(starts.flatMap(({ reason }) => reason?.message ?? [])).toEqual([
      expect.stringContaining(`already running in ${one.home}`),
    ]);

    expect(await refusal(first)).toContain(`already running in ${first.home}, at ${first.url}`);
    const link = join(first.folder, 'link');
    symlinkSync(first.home, link);
    await first.sql('CREATE DATABASE other');
    const elsewhere = prepare({ SLUICE_HOME: link, SLUICE_DATABASE_URL: first.databaseUrl('other') });
    expect(await refusal(elsewhere)).toContain(`already running in ${first.home}, at ${first.url}`);
    await second.up();
    const { key } = await TestBoard.create(second);
    await second.stop();
    expect(await refusal(second, '--port', new URL(first.url).port)).toContain('is taken');
    expect(postgresOf(second)).toEqual([]);
    await second.up();
    expect((await second.cli('board', 'list', '--json')).json).toMatchObject([{ key }]);
    expect((await first.cli('board', 'list', '--json')).json).toEqual([]);
  });

  test('on data from a newer Sluice, or from another major version of Postgres', async () => {
    const sluice = await start();
    await sluice.sql("INSERT INTO _prisma_migrations VALUES ('x', 'x', now(), '29990101000000_future')");
    await sluice.stop();
    expect(await refusal(sluice)).toContain('newer than this Sluice');

    writeFileSync(join(sluice.home, 'postgres/data/PG_VERSION'), '9\n');
    expect(await refusal(sluice)).toContain('was made by Postgres 9');
  });

  test('where the data folder cannot be made', async () => {
    const sluice = prepare();
    writeFileSync(sluice.home, 'A file.');
    expect(await refusal(sluice)).toContain(sluice.home);
  });
});

test("it runs on the packaged Postgres, in UTF-8, under a closed folder, and ignores the user's own database", async () => {
  const closed = scratchFolder();
  chmodSync(closed, 0o700);
  const theirs = { DATABASE_URL: 'postgres://127.0.0.1:1/theirs', PGPORT: '1', PGDATA: closed, PORT: '1' };
  const sluice = await start({ SLUICE_HOME: join(closed, 'data'), SLUICE_POSTGRES: 'packaged', ...theirs });
  const cluster = realpathSync(join(sluice.home, 'postgres'));
  try {
    const board = await TestBoard.create(sluice);
    const id = await board.card({ title: '结账时按百分比打折' });
    await sluice.stop();
    delete sluice.env.SLUICE_POSTGRES;
    await sluice.up();

    expect((await sluice.owner.get(id)).title).toBe('结账时按百分比打折');
    const settings =
      "SELECT current_setting('server_encoding') AS encoding, current_setting('listen_addresses') AS address";
    expect(await sluice.sql(settings)).toEqual([{ encoding: 'UTF8', address: '127.0.0.1' }]);
    expect(existsSync(join(cluster, 'packaged/bin/initdb'))).toBe(true);
  } finally {
    await sluice.stop();
    for (const folder of [cluster, closed]) rmSync(folder, { recursive: true });
  }
});

test("it runs on a team's own Postgres, and fails with status 1 if that has been damaged", async () => {
  const host = await start();
  await host.sql('CREATE DATABASE team');
  const guest = await start({ SLUICE_DATABASE_URL: host.databaseUrl('team') });
  const board = await TestBoard.create(guest);
  expect((await board.cardInReview()).id).toBe(`${board.key}-1`);
  expect(existsSync(join(guest.home, 'postgres'))).toBe(false);
  expect(await guest.stop()).toBe(0);

  await host.sql('DROP TABLE "Run" CASCADE', [], 'team');
  await expect(guest.up()).rejects.toThrow(/Run` does not exist/);
  expect(await guest.stop()).toBe(1);
});
