import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { join } from 'node:path';
import { pipeline } from 'node:stream';
import pg from 'pg';
import { TestBoard } from '../support/board.js';
import { Latch } from '../support/latch.js';
import { processesNaming } from '../support/processes.js';
import { build, DILIGENT, isFinished, move, READY, scene } from '../support/scenes.js';
import { Sluice } from '../support/sluice.js';

const [LOST, BACK] = ['Lost the database', 'The database is back'];
const LOCK_HOLDER = "SELECT pid FROM pg_stat_activity WHERE application_name LIKE 'sluice %' AND datname = $1";

let sluice;
const guests = [];
beforeAll(async () => (sluice = await Sluice.start()));
afterEach(() => Promise.all(guests.splice(0).map((guest) => guest.remove())));
afterAll(() => sluice.remove());

const dataOf = (server) => join(server.home, 'postgres/data');
const postmasterOf = (server) => Number.parseInt(readFileSync(join(dataOf(server), 'postmaster.pid'), 'utf8'));
const health = async (server) => (await fetch(`${server.url}/healthz`)).status;

describe('its own Postgres', () => {
  const killPostmaster = () => process.kill(postmasterOf(sluice), 'SIGKILL');
  const killBackend = async () => process.kill((await sluice.sql(LOCK_HOLDER, ['postgres']))[0].pid, 'SIGKILL');

  test.each([
    ['postmaster', killPostmaster],
    ['backend', killBackend],
  ])('comes back after its %s is killed, and the run goes on with its files', async (_, kill) => {
    const latch = await Latch.create();
    const draft = { run: `test -e test/draft.txt || { echo kept > test/draft.txt; ${latch.command}; }` };
    const script = [scene('dev', [draft, ...build(), move('review')]), ...DILIGENT];
    const board = await TestBoard.create(sluice, { script });
    const id = await board.card(READY);
    await latch.reached();

    await sluice.saysAfter(BACK, kill);
    await latch.deserted();

    await sluice.until(id, isFinished);
    expect(latch.arrivals).toHaveLength(1);
    expect(await health(sluice)).toBe(200);
    expect((await board.person.get(id)).lane).toBe('done');
    expect((await sluice.cli('card', 'show', id, '--json')).json.lane).toBe('done');
  });

  test('comes back though a busy backend outlives the postmaster, and another process has taken its id', async () => {
    const busy = new pg.Client(sluice.databaseUrl()).on('error', () => undefined);
    await busy.connect();
    const noticed = once(busy, 'notice');
    const ended = busy.query("DO $$ BEGIN RAISE NOTICE 'busy'; LOOP END LOOP; END $$").catch((error) => error);
    await noticed;
    const bystander = spawn('cat', { ...(process.getuid() === 0 && { uid: 65534 }), cwd: '/' });

    await sluice.saysAfter(BACK, () => {
      const [pid, file] = [postmasterOf(sluice), join(dataOf(sluice), 'postmaster.pid')];
      writeFileSync(file, readFileSync(file, 'utf8').replace(pid, bystander.pid));
      process.kill(pid, 'SIGKILL');
    });

    expect((await ended).message).toMatch(/terminated|ECONNRESET/);
    bystander.stdin.end();
    expect(await once(bystander, 'exit')).toEqual([0, null]);
  });

  test('comes back though nobody reads the log any more', async () => {
    const unheard = await Sluice.start();
    guests.push(unheard);
    unheard.process.stderr.destroy();
    const before = postmasterOf(unheard);

    process.kill(before, 'SIGKILL');

    const isBack = async () => (await unheard.cli('board', 'list')).code === 0 && postmasterOf(unheard) !== before;
    while (!(await isBack())) expect(unheard.process.exitCode).toBeNull();
    expect(await unheard.stop()).toBe(0);
  });

  test('keeps no more files open after many recoveries', async () => {
    const open = () => readdirSync(`/proc/${sluice.process.pid}/fd`).length;
    await sluice.saysAfter(BACK, killBackend);
    const before = open();
    for (let round = 0; round < 12; round++) await sluice.saysAfter(BACK, killBackend);

    expect(open()).toBeLessThan(before + 12);
    expect(sluice.errors).not.toContain('Warning');
  });

  test('is never replaced by an empty one', async () => {
    const pid = postmasterOf(sluice);
    renameSync(dataOf(sluice), `${dataOf(sluice)}.moved`);
    process.kill(pid, 'SIGKILL');
    expect((await sluice.exited)[0]).toBe(1);
    expect(sluice.errors).toContain('is gone');

    renameSync(`${dataOf(sluice)}.moved`, dataOf(sluice));
    await sluice.up();
  });

  test('is given up, with its own words, if it cannot start', async () => {
    const file = join(dataOf(sluice), 'postgresql.auto.conf');
    writeFileSync(file, 'no_such_setting = 1\n');
    killPostmaster();
    expect((await sluice.exited)[0]).toBe(1);
    expect(sluice.errors).toMatch(/Postgres did not start:[^]*no_such_setting/);

    writeFileSync(file, '');
    await sluice.up();
  });

  test('is not left running by a Ctrl-C during the recovery', async () => {
    await sluice.saysAfter(LOST, killPostmaster);
    expect(await sluice.stop('SIGINT')).toBe(0);
    expect(processesNaming(dataOf(sluice))).toEqual([]);
    await sluice.up();
  });
});

describe("a team's Postgres", () => {
  let databases = 0;

  /** A server that reaches a new database through a line that can be cut. Postgres is not told of the cut. */
  async function startGuest(env = {}) {
    const name = `team${++databases}`;
    await sluice.sql(`CREATE DATABASE ${name}`);
    const [direct, url] = [sluice.databaseUrl(name), new URL(sluice.databaseUrl(name))];
    const [near, far, line] = [[], [], { isUp: true }];
    const relay = createServer((socket) => {
      if (!line.isUp) return socket.destroy();
      const onward = connect(new URL(direct).port, '127.0.0.1').unref();
      near.push(socket.on('error', () => undefined));
      far.push(onward);
      socket.pipe(onward);
      pipeline(onward, socket, () => undefined);
    }).unref();
    await once(relay.listen(0, '127.0.0.1'), 'listening');
    url.port = relay.address().port;

    const guest = await Sluice.start({ SLUICE_DATABASE_URL: url.href, ...env });
    guests.push(guest);
    const cut = () => {
      line.isUp = false;
      for (const onward of far) onward.unpipe();
      for (const socket of near) socket.unpipe().destroy();
    };
    return { guest, name, direct, cut: () => guest.saysAfter(LOST, cut), mend: () => (line.isUp = true) };
  }

  test('is waited for, and callers are told why', async () => {
    const { guest, cut, mend } = await startGuest();
    const board = await TestBoard.create(guest);
    const id = await board.card();

    await cut();
    expect(guest.errors).toContain('Waiting for it, for up to 600 seconds');
    expect(await health(guest)).toBe(503);
    expect((await fetch(`${guest.url}/livez`)).status).toBe(200);
    expect(await guest.cli('board', 'list')).toMatchObject({ code: 1, stderr: expect.stringContaining('waiting') });

    await guest.saysAfter(BACK, mend);
    expect(await health(guest)).toBe(200);
    expect((await board.person.get(id)).id).toBe(id);

    await cut();
    expect(await guest.stop('SIGINT')).toBe(0);
  });

  test('is left to another server that has taken it meanwhile', async () => {
    const { guest, name, direct, cut, mend } = await startGuest();
    await cut();
    await sluice.sql(`SELECT pg_terminate_backend(pid, 5000) FROM (${LOCK_HOLDER}) holder`, [name]);
    const rival = await Sluice.start({ SLUICE_DATABASE_URL: direct });
    guests.push(rival);

    mend();
    expect((await guest.exited)[0]).toBe(1);
    expect(guest.errors).toContain('already running on this database');
    expect(await health(rival)).toBe(200);
  });

  test('is given up after the stated time', async () => {
    const { guest, cut } = await startGuest({ SLUICE_DATABASE_WAIT: '1' });
    await cut();
    expect((await guest.exited)[0]).toBe(1);
    expect(guest.errors).toContain('did not come back within 1 second');
  });

  test('is given up at once if it comes back without the database', async () => {
    const { guest, name, cut, mend } = await startGuest();
    await cut();
    await sluice.sql(`DROP DATABASE ${name} WITH (FORCE)`);
    mend();
    expect((await guest.exited)[0]).toBe(1);
    expect(guest.errors).toContain(`database \\"${name}\\" does not exist`);
  });
});
