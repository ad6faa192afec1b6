import { noop } from 'es-toolkit';
import pg from 'pg';
import { messageOf } from '../../protocol/text.js';
import { SetupError } from '../config/setup-error.js';

/** Rows are written alike by every version, whatever the server's or the role's defaults, and take as long as they take. */
const SETTINGS = {
  TimeZone: 'UTC',
  DateStyle: 'ISO',
  client_encoding: 'UTF8',
  bytea_output: 'hex',
  extra_float_digits: '3',
  statement_timeout: '0',
  transaction_timeout: '0',
  idle_session_timeout: '0',
  idle_in_transaction_session_timeout: '0',
};

const APPLY_SETTINGS = `SELECT set_config(name, value, false) FROM json_each_text($1) JOIN pg_settings ON name = key`;

export interface Place {
  repo: string;
  base: string;
  folder: string;
}

export const quoted = pg.escapeIdentifier;

/** A table with its columns, as COPY names them. */
export const withColumns = (table: string, columns: string[]) => `${quoted(table)} (${columns.map(quoted).join(', ')})`;

/** One connection, for a backup or a restore. A transaction that `work` does not commit is undone. */
export async function inSession<T>(url: string, signal: AbortSignal, work: (client: pg.Client) => Promise<T>) {
  const client = new pg.Client({ connectionString: url, connectionTimeoutMillis: 10_000, keepAlive: true });
  // The query in hand, or the next, fails for the same cause.
  client.on('error', noop);
  // It may be in the middle of a COPY, where it would answer no goodbye.
  const close = () => client.connection.stream.destroy();
  signal.addEventListener('abort', close);
  try {
    signal.throwIfAborted();
    await client.connect().catch((error: unknown) => {
      throw new SetupError(`Could not connect to Postgres at ${client.host}:${client.port}: ${messageOf(error)}`);
    });
    await client.query(APPLY_SETTINGS, [SETTINGS]);
    const result = await work(client);
    await client.end();
    return result;
  } finally {
    signal.removeEventListener('abort', close);
    close();
  }
}

/** The tables of the schema that Sluice works in, each with its columns. */
export async function tablesOf(client: pg.Client): Promise<Record<string, string[]>> {
  const { rows } = await client.query<{ name: string; columns: string[] }>(`
    SELECT relname AS name, ARRAY(SELECT attname::text FROM pg_attribute
      WHERE attrelid = one.oid AND attnum > 0 AND NOT attisdropped AND attgenerated = '' ORDER BY attnum) AS columns
    FROM pg_class one JOIN pg_namespace schema ON schema.oid = relnamespace
    WHERE relkind = 'r' AND nspname = current_schema() ORDER BY relname`);
  return Object.fromEntries(rows.map(({ name, columns }) => [name, columns]));
}

/** Every board's repositories. */
export async function placesIn(client: pg.Client): Promise<Place[]> {
  const sql = 'SELECT repo, base, folder FROM "Board" UNION ALL SELECT repo, base, folder FROM "Repository"';
  return (await client.query<Place>(sql)).rows;
}
