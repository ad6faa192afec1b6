import { randomUUID } from 'node:crypto';
import pg from 'pg';
import { LEASE_MS } from '../../protocol/card.js';
import { messageOf } from '../../protocol/text.js';
import { SetupError } from '../config/setup-error.js';
import { KeyedMutex } from '../keyed-mutex.js';
import { migrate } from './migrate.js';
import { Outage } from '../outage.js';

const SERVER_LOCK = 0x51_01_ce;
const HOLDER = `sluice ${randomUUID()}`;

/** Postgres's codes for a wrong user or password, a database that does not exist, and a right that is lacking. */
const LASTING = /^(28|3D|42501)/;

/** After a network fault, Postgres may not know that this process's last connection is dead. */
const END_FORMER_SELF = `SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity
  WHERE application_name = $1 AND pid <> pg_backend_pid()`;

/** SQL for whether the process of a row of "Node" holds its lock. */
export const IS_PRESENT = `hashtext("Node".id)::oid IN (SELECT objid FROM pg_locks
  WHERE locktype = 'advisory' AND classid = ${SERVER_LOCK} AND objsubid = 2
    AND database = (SELECT oid FROM pg_database WHERE datname = current_database()))`;

/**
 * The right to use a database: alone, or as one node of a team. Postgres drops it with its connection, so a killed
 * process leaves none. The same goes for every other lock that is taken on this connection.
 */
export class ServerLock {
  /** Settles if the connection breaks. */
  readonly lost: Promise<Outage>;
  private readonly client: pg.Client;
  private readonly turns = new KeyedMutex();

  private constructor(
    readonly url: string,
    private readonly teamNodeId: string | undefined,
  ) {
    // The connection may be idle, and then only probes can tell that its far end has vanished.
    const probes = { keepAlive: true, keepAliveInitialDelayMillis: 5_000 };
    this.client = new pg.Client({ connectionString: url, connectionTimeoutMillis: 10_000, ...probes });
    this.lost = new Promise((resolve) => this.client.on('error', (error) => resolve(new Outage(error.message))));
  }

  /** With `teamNodeId`, others of the team may hold it too. Undefined if another process is in the way. */
  static async take(url: string, stopping: AbortSignal, teamNodeId?: string): Promise<ServerLock | undefined> {
    const lock = new ServerLock(url, teamNodeId);
    const { client } = lock;
    stopping.addEventListener('abort', lock.release);
    try {
      await client.connect();
      await client.query("SELECT set_config('application_name', $1, false)", [HOLDER]);
      await client.query('SET idle_session_timeout = 0');
      await client.query(END_FORMER_SELF, [HOLDER]);
      if (await lock.win()) return lock;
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
    return migrate(this.client, undefined, () => this.denyUnderOthers());
  }

  /** In a team, Postgres takes silence for this node's end. So this node takes Postgres's silence for the same. */
  query<Row extends object>(sql: string, values?: unknown[]): Promise<Row[]> {
    return this.turns.run('query', async () => {
      const timer = this.teamNodeId === undefined ? undefined : setTimeout(this.release, LEASE_MS);
      const answer = this.client.query<Row>(sql, values).finally(() => clearTimeout(timer));
      return (await answer).rows;
    });
  }

  onNotification(listener: (payload: string) => void): void {
    this.client.on('notification', ({ payload = '' }) => listener(payload));
  }

  /** Asks Postgres, since other connections may hear of its death before this one does. */
  outage(): Promise<Outage | undefined> {
    return this.query('SELECT 1').then(
      () => undefined,
      () => this.lost,
    );
  }

  /** It waits for no answer, as none may come. */
  readonly release = (): void => {
    this.client.connection.stream.destroy();
  };

  private async win(): Promise<boolean> {
    const { teamNodeId: id } = this;
    const take = id ? 'pg_try_advisory_lock_shared($1::int) AND pg_try_advisory_lock($1, hashtext($2))' : null;
    const sql = `SELECT ${take ?? 'pg_try_advisory_lock($1)'} AS won`;
    const [row] = await this.query<{ won: boolean }>(sql, id ? [SERVER_LOCK, id] : [SERVER_LOCK]);
    return row?.won === true;
  }

  /** Those that are at work were built for the tables as they are. */
  private async denyUnderOthers(): Promise<void> {
    const [table] = await this.query<{ found: string | null }>(`SELECT to_regclass('"Node"') AS found`);
    if (!table?.found || this.teamNodeId === undefined) return;
    const [other] = await this.query<{ name: string }>(
      `SELECT name FROM "Node" WHERE id <> $1 AND state <> 'left' AND "seenAt" > now() - $2 * interval '1 ms' AND ${IS_PRESENT}`,
      [this.teamNodeId, LEASE_MS],
    );
    if (!other) return;
    throw new SetupError(
      `This version changes the database, which ${other.name} is using. Stop every server and worker, and then start the new ones.`,
    );
  }
}
