import { once } from 'node:events';
import { mkdir } from 'node:fs/promises';
import { hostname } from 'node:os';
import { setTimeout as delay } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { noop } from 'es-toolkit';
import { countSetting } from '../infra/config/config.js';
import { lockFolder } from '../infra/config/folder-lock.js';
import { firstPathTo, notePath } from '../infra/config/folder-path.js';
import { readRedisUrl } from '../infra/config/network.js';
import { dataFolder, setting } from '../infra/config/paths.js';
import { denyUnfinishedRestore } from '../infra/config/restore-mark.js';
import type { Role } from '../infra/config/role.js';
import { SecretKey } from '../infra/config/secret-key.js';
import { SetupError } from '../infra/config/setup-error.js';
import { DatabaseHost } from '../infra/database/database-host.js';
import { Outage } from '../infra/outage.js';
import { blameDisk, DiskFull, lackOfRoom, lackOfRoomToStart } from '../infra/disk-room.js';
import { awaitRoom } from '../infra/disk.js';
import { faultLog } from '../infra/fault-log.js';
import { log, openLog } from '../infra/log.js';
import { checkRedis } from '../infra/team/redis.js';
import { output } from './output.js';
import { WAITS_FOR_ROOM } from './stand-in.js';
import { Server, type UpOptions } from './server.js';

const RETRY_MS = 500;

/** A command may fill the disk each time that it runs, and free it when it is ended. So each wait is twice the last. */
const [FIRST_REST_MS, LONGEST_REST_MS] = [250, 10 * 60_000];

/** A Postgres that is frozen, or cut off, would hold up the stop for ever. */
const STOP_SECONDS = 30;

/** Runs the server until a signal. Whatever was started is stopped again, however this ends. */
export async function up(options: UpOptions): Promise<void> {
  const stop = new AbortController();
  const home = firstPathTo(dataFolder());
  const server = new Server(home, options, () => stop.abort());
  let signals = 0;
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'])
    process.on(signal, () => (signals++ === 0 && signal === 'SIGTERM' ? server.drain() : stop.abort()));
  stop.signal.addEventListener('abort', () => setTimeout(abandonStop, STOP_SECONDS * 1000).unref());
  // On a large machine V8 lets the heap grow fourfold between collections, which a server left running should not.
  setFlagsFromString('--heap-growing-percent=50');
  // Optimising Prisma's WebAssembly takes 50 MB that is never given back, and makes no query measurably quicker.
  setFlagsFromString('--no-wasm-tier-up');
  setFlagsFromString('--no-wasm-dynamic-tiering');
  // Nobody is there to type a password for git.
  process.env.GIT_TERMINAL_PROMPT = '0';
  // An error that nothing caught must not skip the stop, or agents would be left running. One can also come during
  // the stop: BullMQ drops a connection's error listener before it closes it, and Postgres may be going down too.
  process.on('uncaughtException', faultLog('server'));
  // A log whose reader has gone is no reason to stop, and to log that would fail in the same way, for ever.
  process.stderr.on('error', noop);

  const { name = hostname(), serves, works } = options.role;
  openLog(name, serves && works ? 'warn' : 'info');
  denyUnfinishedRestore(home);
  await checkTeam(options.role, home);
  await takeFolder(home).catch(blameDisk(home));
  const database = new DatabaseHost(home);
  output.log = (level, text) => log(level, 'server', text);
  try {
    await outliveOutages(home, database, server, stop.signal);
  } finally {
    // Why it could not start is the command's answer, for whoever has just typed it.
    if (server.starts === 0) output.log = undefined;
    server.close();
    await database.stop();
    stop.abort();
  }
}

async function takeFolder(home: string): Promise<void> {
  await mkdir(home, { recursive: true, mode: 0o700 });
  process.once('exit', lockFolder(home));
  const shortage = lackOfRoomToStart(home);
  if (shortage) throw shortage;
  notePath(home);
}

async function checkTeam({ serves, works }: Role, home: string): Promise<void> {
  const lacking = serves && works ? [] : ['DATABASE_URL', 'REDIS_URL'].filter((name) => !setting(name));
  if (lacking.length > 0) {
    const names = lacking.map((name) => `SLUICE_${name}`).join(' and ');
    throw new SetupError(`A team's ${serves ? 'server' : 'worker'} needs ${names}. On one machine, use: sluice up`);
  }
  const url = readRedisUrl();
  if (!url) return;
  new SecretKey(home).derive('print');
  await checkRedis(url);
}

async function outliveOutages(home: string, database: DatabaseHost, server: Server, stopping: AbortSignal) {
  const patience = countSetting('DATABASE_WAIT', 600);
  let wait: { starts: number; until: number } | undefined;
  let rest = { ms: 0, endedAt: -Infinity };
  for (;;) {
    try {
      await serveOnce(database, server, stopping);
      return;
    } catch (error) {
      if (stopping.aborted && (error instanceof SetupError || error === stopping.reason)) return;
      const shortage = error instanceof DiskFull ? error : lackOfRoom(home);
      if (shortage && server.starts === 0) throw shortage;
      if (shortage) {
        const isAgain = performance.now() - rest.endedAt < LONGEST_REST_MS;
        const ms = isAgain ? Math.min(rest.ms * 2, LONGEST_REST_MS) : FIRST_REST_MS;
        server.excuse(shortage);
        log('error', 'server', `${shortage.message} ${WAITS_FOR_ROOM}`);
        await awaitRoom(home, stopping, ms);
        [rest, wait] = [{ ms, endedAt: performance.now() }, undefined];
        continue;
      }
      // A team's Postgres that has never answered is more likely mistyped than down.
      if (!(error instanceof Outage) || (!database.isLocal && server.starts === 0)) throw error;
      if (wait?.starts !== server.starts) {
        wait = { starts: server.starts, until: performance.now() + patience * 1000 };
        const remedy = database.isLocal ? 'Starting it again' : 'Waiting for it';
        output.note(`Lost the database: ${error.message}. ${remedy}, for up to ${patience} seconds.`);
      } else if (performance.now() > wait.until) {
        throw new SetupError(`The database did not come back within ${patience} seconds. ${error.message}`);
      }
      await delay(RETRY_MS);
    }
  }
}

async function serveOnce(database: DatabaseHost, server: Server, stopping: AbortSignal): Promise<void> {
  stopping.throwIfAborted();
  const lock = await database.lock(stopping);
  const over = new AbortController();
  const ended = Promise.race([
    once(stopping, 'abort', over),
    once(process, 'uncaughtException', over).then(() => {
      throw new SetupError('Stopped by the error above, which is a bug in Sluice.');
    }),
  ]);
  // It may be rejected before the server waits on it, or after.
  ended.catch(noop);
  try {
    stopping.throwIfAborted();
    await server.serve(lock, ended);
  } catch (error) {
    throw error instanceof DiskFull ? error : ((await lock.outage()) ?? error);
  } finally {
    over.abort();
    lock.release();
  }
}

function abandonStop(): never {
  output.note(`sluice: The stop did not finish in ${STOP_SECONDS} seconds. The next start ends whatever is left.`);
  process.exit(1);
}
