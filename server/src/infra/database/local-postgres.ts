import { execFile } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import * as fs from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { promisify } from 'node:util';
import getPort from 'get-port';
import { messageOf, tail } from '../../protocol/text.js';
import { SetupError } from '../config/setup-error.js';
import { signal } from '../executors/tagged-processes.js';
import { isPostmasterOf, processesOf } from './cluster-processes.js';
import { findBinaries } from './postgres-binaries.js';
import { giveToPostgres, postgresCanEnter, postgresUser } from './postgres-user.js';

const SYSTEM_STATE = process.platform === 'darwin' ? '/var/db/sluice' : '/var/lib/sluice';
const [PID_FILE, LOG] = ['postmaster.pid', 'postgres.log'];

const SETTINGS = [
  ...['listen_addresses=127.0.0.1', 'unix_socket_directories=', 'jit=off'],
  // A busy server would keep a gigabyte of WAL.
  'max_wal_size=128MB',
  // Nothing rotates the log, so it gets no routine lines.
  ...['log_checkpoints=off', 'checkpoint_warning=0'],
];

/** A launch can fail by chance: its port was taken, or the last postmaster's backends had yet to end. */
const MAX_LAUNCHES = 5;
const RELAUNCH_MS = 1_000;

/** The Postgres that Sluice keeps in its data folder: loopback only, on a free port, with a random password. */
export class LocalPostgres {
  private readonly cluster: string;
  private readonly data: string;
  private readonly binaries: string;
  private hasExisted = false;

  constructor(home: string) {
    this.cluster = placeCluster(home);
    this.data = join(this.cluster, 'data');
    const versionFile = join(this.data, 'PG_VERSION');
    const major = fs.existsSync(versionFile) ? Number(fs.readFileSync(versionFile, 'utf8')) : undefined;
    this.binaries = findBinaries(this.cluster, major);
  }

  /** Starts it, or adopts the one that is running, which may not take connections yet. */
  async start(stopping: AbortSignal): Promise<{ url: string; isAdopted: boolean }> {
    if (!fs.existsSync(this.data)) {
      if (this.hasExisted) throw new SetupError(`The database in ${this.data} is gone.`);
      await this.initialize();
    }
    this.hasExisted = true;
    let launches = 0;
    let failure: unknown;
    for (;;) {
      const url = urlOf(this.data);
      if (url) return { url, isAdopted: launches === 0 };
      if (launches === MAX_LAUNCHES) throw new SetupError(`Postgres did not start:\n${this.lastWords(failure)}`);
      if (launches++ > 0) await delay(RELAUNCH_MS);
      stopping.throwIfAborted();
      await this.launch().catch((error: unknown) => (failure = error));
    }
  }

  async stop(): Promise<void> {
    if (postmasterOf(this.data).isAlive) {
      await this.run('pg_ctl', 'stop', '-D', this.data, '-m', 'fast').catch((error: unknown) => {
        if (postmasterOf(this.data).isAlive) throw new SetupError(`Postgres did not stop: ${messageOf(error)}`);
      });
    }
    this.clearRemains();
  }

  /** Works in a folder of its own, so that an interrupted start leaves no half-made cluster. */
  private async initialize(): Promise<void> {
    const draft = fs.mkdtempSync(join(this.cluster, 'new-'));
    const [data, password] = [join(draft, 'data'), join(draft, 'password')];
    try {
      fs.writeFileSync(password, randomBytes(24).toString('hex'), { mode: 0o600 });
      [draft, password].forEach(giveToPostgres);
      const access = ['-U', 'sluice', '-A', 'scram-sha-256', '--pwfile', password];
      await this.run('initdb', '-D', data, ...access, '-E', 'UTF8', '--locale=C');
      fs.renameSync(password, join(data, 'password'));
      fs.renameSync(data, this.data);
    } catch (error) {
      throw new SetupError(`Could not create the database in ${this.cluster}: ${messageOf(error)}`);
    } finally {
      fs.rmSync(draft, { recursive: true, force: true });
    }
  }

  private async launch(): Promise<void> {
    const port = await getPort({ host: '127.0.0.1' });
    const options = `-p ${port} ${SETTINGS.map((setting) => `-c ${setting}`).join(' ')}`;
    this.clearRemains();
    await this.run('pg_ctl', 'start', '--wait', '-D', this.data, '-l', join(this.data, LOG), '-o', options);
  }

  /**
   * A killed postmaster leaves its file, and any backend that was busy. Either can keep the next from starting. Even
   * with no file, Postgres refuses to start while a process holds the cluster's shared memory.
   */
  private clearRemains(): void {
    const orphans = processesOf(this.data);
    if (postmasterOf(this.data).isAlive) return;
    for (const pid of orphans) signal(pid, 'SIGKILL');
    fs.rmSync(join(this.data, PID_FILE), { force: true });
  }

  private lastWords(failure: unknown): string {
    return tail(readIn(this.data, LOG), 1500) || messageOf(failure);
  }

  /** The user's own PG* variables are left out: they describe some other database. */
  private run(program: string, ...args: string[]) {
    const env = { PATH: process.env.PATH, LC_ALL: 'C' };
    return promisify(execFile)(join(this.binaries, program), args, { ...postgresUser, cwd: this.cluster, env });
  }
}

/** The address of the Postgres in a data folder, if it is running. Asking changes nothing there. */
export function runningPostgresIn(home: string): string | undefined {
  const data = join(home, 'postgres/data');
  return fs.existsSync(data) ? urlOf(fs.realpathSync(data)) : undefined;
}

function urlOf(data: string): string | undefined {
  const { port, isAlive } = postmasterOf(data);
  if (!isAlive || !port) return undefined;
  return `postgresql://sluice:${fs.readFileSync(join(data, 'password'), 'utf8')}@127.0.0.1:${port}/postgres`;
}

function postmasterOf(data: string): { port: string | undefined; isAlive: boolean } {
  const [pid, , , port] = readIn(data, PID_FILE).split('\n');
  return { port, isAlive: isPostmasterOf(data, Number(pid)) };
}

function readIn(data: string, name: string): string {
  try {
    return fs.readFileSync(join(data, name), 'utf8');
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return '';
    throw error;
  }
}

/** Under root, a closed parent of the data folder would keep the Postgres user out. The cluster then lives elsewhere. */
function placeCluster(home: string): string {
  const path = join(home, 'postgres');
  const reachable = postgresCanEnter(dirname(fs.realpathSync(home)));
  // Others may pass through, and list nothing. What is private inside has its own mode.
  if (postgresUser && reachable) fs.chmodSync(home, (fs.statSync(home).mode & 0o7777) | 0o011);

  if (!fs.lstatSync(path, { throwIfNoEntry: false })) {
    if (reachable) {
      fs.mkdirSync(path, { mode: 0o700 });
    } else {
      fs.mkdirSync(SYSTEM_STATE, { recursive: true });
      fs.chmodSync(SYSTEM_STATE, 0o711);
      fs.symlinkSync(fs.mkdtempSync(join(SYSTEM_STATE, 'postgres-')), path);
    }
    giveToPostgres(path);
  }
  if (!fs.existsSync(path)) throw new SetupError(`${path} links to ${fs.readlinkSync(path)}, which is gone.`);
  return fs.realpathSync(path);
}
