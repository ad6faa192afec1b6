import { execFile } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import * as fs from 'node:fs';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import getPort from 'get-port';
import { messageOf, tail } from '../../protocol/text.js';
import { SetupError } from '../config/setup-error.js';
import { findBinaries } from './postgres-binaries.js';
import { giveToPostgres, postgresCanEnter, postgresUser } from './postgres-user.js';

const SYSTEM_STATE = process.platform === 'darwin' ? '/var/db/sluice' : '/var/lib/sluice';

/** The Postgres that Sluice keeps in its data folder: loopback only, on a free port, with a random password. */
export class LocalPostgres {
  private readonly cluster: string;
  private readonly data: string;
  private readonly binaries: string;

  constructor(home: string) {
    this.cluster = placeCluster(home);
    this.data = join(this.cluster, 'data');
    const versionFile = join(this.data, 'PG_VERSION');
    const major = fs.existsSync(versionFile) ? Number(fs.readFileSync(versionFile, 'utf8')) : undefined;
    this.binaries = findBinaries(this.cluster, major);
  }

  /** Starts it, or adopts the one that outlived a killed Sluice. Returns its URL. */
  async start(): Promise<string> {
    if (!fs.existsSync(this.data)) await this.initialize();
    if (!(await this.isRunning())) await this.launch();
    const port = fs.readFileSync(join(this.data, 'postmaster.pid'), 'utf8').split('\n')[3];
    return `postgresql://sluice:${fs.readFileSync(join(this.data, 'password'), 'utf8')}@127.0.0.1:${port}/postgres`;
  }

  async stop(): Promise<void> {
    if (await this.isRunning()) await this.run('pg_ctl', 'stop', '-D', this.data, '-m', 'fast');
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
    const log = join(this.data, 'postgres.log');
    const port = await getPort({ host: '127.0.0.1' });
    const options = `-p ${port} -c listen_addresses=127.0.0.1 -c unix_socket_directories= -c jit=off`;
    try {
      await this.run('pg_ctl', 'start', '--wait', '-D', this.data, '-l', log, '-o', options);
    } catch (error) {
      const cause = fs.existsSync(log) ? tail(fs.readFileSync(log, 'utf8'), 1500) : messageOf(error);
      throw new SetupError(`Postgres did not start:\n${cause}`);
    }
  }

  private isRunning(): Promise<boolean> {
    return this.run('pg_ctl', 'status', '-D', this.data).then(
      () => true,
      () => false,
    );
  }

  /** The user's own PG* variables are left out: they describe some other database. */
  private run(program: string, ...args: string[]) {
    const env = { PATH: process.env.PATH, LC_ALL: 'C' };
    return promisify(execFile)(join(this.binaries, program), args, { ...postgresUser, cwd: this.cluster, env });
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
