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

/** Applies the migrations that the database lacks: all of them, or none. `beforeChange` may throw to refuse them. */
export async function migrate(
  client: Client,
  folder = shipped('prisma/migrations'),
  beforeChange?: () => Promise<void>,
): Promise<void> {
  const names = readdirSync(folder)
    .filter((name) => /^\d/.test(name))
    .sort();

  await client.query('BEGIN');
  try {
    await client.query('SELECT pg_advisory_xact_lock($1)', [PRISMA_LOCK]);
    await client.query(CREATE_LEDGER);
    const { rows } = await client.query<{ name: string; checksum: string }>(
      'SELECT migration_name AS name, checksum FROM _prisma_migrations WHERE finished_at IS NOT NULL',
    );
    const unknown = rows.find(({ name }) => !names.includes(name));
    if (unknown) {
      throw new SetupError(
        `The database is newer than this Sluice: it has the migration ${unknown.name}. Upgrade Sluice.`,
      );
    }
    if (rows.length < names.length) await beforeChange?.();
    for (const name of names) {
      const sql = readFileSync(join(folder, name, 'migration.sql'), 'utf8');
      const applied = rows.find((row) => row.name === name);
      if (!applied) await apply(client, name, sql);
      else if (applied.checksum !== digest(sql)) throw new SetupError(`The migration ${name} changed after it ran.`);
    }
    await client.query('COMMIT');
  } catch (error) {
    await client.query('ROLLBACK');
    throw error;
  }
}

async function apply(client: Client, name: string, sql: string): Promise<void> {
  await client.query(sql);
  await client.query(
    `INSERT INTO _prisma_migrations (id, checksum, migration_name, finished_at, applied_steps_count)
     VALUES ($1, $2, $3, now(), 1)`,
    [randomUUID(), digest(sql), name],
  );
}
