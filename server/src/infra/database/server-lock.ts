import { randomUUID } from 'node:crypto';
import pg from 'pg';
import { messageOf } from '../../protocol/text.js';
import { SetupError } from '../config/setup-error.js';
import { migrate } from './migrate.js';
import { Outage } from './outage.js';

const SERVER_LOCK = 0x51_01_ce;
const HOLDER = `sluice ${randomUUID()}`;

/** Postgres's codes for a wrong user or password, a database that does not exist, and a right that is lacking. */
const LASTING = /^(28|3D|42501)/;

/** After a network fault, Postgres may not know that this process's last connection is dead. */
const END_FORMER_SELF = `SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity
  WHERE application_name = $1 AND pid <> pg_backend_pid()`;

/** The right to be a database's one server. Postgres drops it with its connection, so a killed server leaves none. */
export class ServerLock {
  /** Settles if the connection breaks. */
  readonly lost: Promise<Outage>;
  private readonly client: pg.Client;

  private constructor(readonly url: string) {
    // The connection is idle, so only probes can tell that its far end has vanished.
    const probes = { keepAlive: true, keepAliveInitialDelayMillis: 5_000 };
    this.client = new pg.Client({ connectionString: url, connectionTimeoutMillis: 10_000, ...probes });
    this.lost = new Promise((resolve) => this.client.on('error', (error) => resolve(new Outage(error.message))));
  }

  /** Undefined if another server holds it. */
  static async take(url: string, stopping: AbortSignal): Promise<ServerLock | undefined> {
    const lock = new ServerLock(url);
    const { client } = lock;
    stopping.addEventListener('abort', lock.release);
    try {
      await client.connect();
      await client.query("SELECT set_config('application_name', $1, false)", [HOLDER]);
      await client.query('SET idle_session_timeout = 0');
      await client.query(END_FORMER_SELF, [HOLDER]);
      const { rows } = await client.query<{ won: boolean }>('SELECT pg_try_advisory_lock($1) AS won', [SERVER_LOCK]);
      if (rows[0]?.won) return lock;
      lock.release();
      return undefined;
    } catch (error) {
      lock.release();
      const message = `Could not connect to Postgres at ${client.host}:${client.port}: ${messageOf(error)}`;
      const isLasting = error instanceof pg.DatabaseError && LASTING.test(error.code ?? '');
      throw isLasting ? new SetupError(message) : new Outage(message);
    } finally {
      stopping.removeEventListener('abort', lock.release);
    }
  }

  migrate(): Promise<void> {
    return migrate(this.client);
  }

  /** Asks Postgres, since other connections may hear of its death before this one does. */
  outage(): Promise<Outage | undefined> {
    return this.client.query('SELECT 1').then(
      () => undefined,
      () => this.lost,
    );
  }

  /** It waits for no answer, as none may come. */
  readonly release = (): void => {
    this.client.connection.stream.destroy();
  };
}
