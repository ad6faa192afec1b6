import { randomUUID } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Client } from 'pg';
import { digest } from '../../protocol/text.js';
import { shipped } from '../config/paths.js';
import { SetupError } from '../config/setup-error.js';

/** The lock and the table are Prisma's own, so its `migrate status` and `migrate deploy` agree with this. */
const PRISMA_LOCK = 72707369;
const CREATE_LEDGER = `
  CREATE TABLE IF NOT EXISTS _prisma_migrations (
    id varchar(36) PRIMARY KEY,
    checksum varchar(64) NOT NULL,
    finished_at timestamptz,
    migration_name varchar(255) NOT NULL,
    logs text,
    rolled_back_at timestamptz,
    started_at timestamptz NOT NULL DEFAULT now(),
    applied_steps_count integer NOT NULL DEFAULT 0
  )`;

interface Migration {
  name: string;
  checksum: string;
  sql: string;
}

export const shippedMigrations = (folder = shipped('prisma/migrations')): Migration[] =>
  readdirSync(folder)
    .filter((name) => /^\d/.test(name))
    .sort()
    .map((name) => {
      const sql = readFileSync(join(folder, name, 'migration.sql'), 'utf8');
      return { name, checksum: digest(sql), sql };
    });

/** Those that the database has. It throws if any is not among `known`, as it is. */
export async function appliedMigrations(client: Client, known = shippedMigrations()) {
  const { rows } = await client.query<Omit<Migration, 'sql'>>(
    'SELECT migration_name AS name, checksum FROM _prisma_migrations WHERE finished_at IS NOT NULL ORDER BY 1',
  );
  for (const { name, checksum } of rows) {
    const own = known.find((one) => one.name === name);
    if (!own)
      throw new SetupError(`The database is newer than this Sluice: it has the migration ${name}. Upgrade Sluice.`);
    if (own.checksum !== checksum) throw new SetupError(`The migration ${name} changed after it ran.`);
  }
  return rows;
}

/** Applies the migrations that the database lacks: all of them, or none. `beforeChange` may throw to refuse them. */
export async function migrate(client: Client, folder?: string, beforeChange?: () => Promise<void>): Promise<void> {
  await client.query('BEGIN');
  try {
    await migrateWithin(client, shippedMigrations(folder), beforeChange);
    await client.query('COMMIT');
  } catch (error) {
    await client.query('ROLLBACK');
    throw error;
  }
}

/** The same, in the caller's transaction. */
export async function migrateWithin(client: Client, wanted: Migration[], beforeChange?: () => Promise<void>) {
  await client.query('SELECT pg_advisory_xact_lock($1)', [PRISMA_LOCK]);
  await client.query(CREATE_LEDGER);
  const applied = (await appliedMigrations(client, wanted)).map(({ name }) => name);
  const lacking = wanted.filter(({ name }) => !applied.includes(name));
  if (lacking.length > 0) await beforeChange?.();
  for (const migration of lacking) await apply(client, migration);
}

async function apply(client: Client, { name, checksum, sql }: Migration): Promise<void> {
  await client.query(sql);
  await client.query(
    `INSERT INTO _prisma_migrations (id, checksum, migration_name, finished_at, applied_steps_count)
     VALUES ($1, $2, $3, now(), 1)`,
    [randomUUID(), checksum, name],
  );
}
