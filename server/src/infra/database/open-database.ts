import pg from 'pg';
import { messageOf } from '../../protocol/text.js';
import { setting } from '../config/paths.js';
import { readServerFile } from '../config/server-file.js';
import { SetupError } from '../config/setup-error.js';
import { LocalPostgres } from './local-postgres.js';
import { migrate } from './migrate.js';

const SERVER_LOCK = 0x51_01_ce;

export interface OpenDatabase {
  url: string;
  /** Settles if the connection that holds the server's lock is lost. */
  lost: Promise<Error>;
  close: () => Promise<void>;
}

/** Starts or reaches Postgres, makes sure that no other Sluice is using it, and migrates it. */
export async function openDatabase(home: string): Promise<OpenDatabase> {
  const { url, stop } = await reach(home);
  const client = new pg.Client({ connectionString: url, connectionTimeoutMillis: 10_000 });
  const lost = new Promise<Error>((resolve) => client.on('error', resolve));
  await client.connect().catch((error: unknown) => {
    throw new SetupError(`Could not connect to Postgres at ${client.host}:${client.port}: ${messageOf(error)}`);
  });

  // Postgres drops this lock with the connection, so a killed server never leaves it behind.
  const { rows } = await client.query<{ won: boolean }>('SELECT pg_try_advisory_lock($1) AS won', [SERVER_LOCK]);
  if (!rows[0]?.won) {
    await client.end();
    const other = readServerFile(home);
    throw new SetupError(`Sluice is already running ${other ? `in ${home}, at ${other.url}` : 'on this database'}.`);
  }

  const close = async () => {
    await client.end();
    await stop();
  };
  await migrate(client).catch(async (error: unknown) => {
    await close();
    throw error;
  });
  return { url, lost, close };
}

async function reach(home: string): Promise<{ url: string; stop: () => Promise<void> }> {
  const url = setting('DATABASE_URL');
  if (url) return { url, stop: () => Promise.resolve() };
  const postgres = new LocalPostgres(home);
  return { url: await postgres.start(), stop: () => postgres.stop() };
}
