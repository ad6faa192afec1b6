// Making a Postgres cluster and migrating it takes several times as long as copying one. So a run of Jest makes one.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import pg from 'pg';
import { postgresCanEnter } from '../../dist/infra/database/postgres-user.js';
import { scratchFolder } from './scratch.js';

export function reserveClusterFolder() {
  const folder = scratchFolder();
  process.once('exit', () => rmSync(folder, { recursive: true }));
  // Where the Postgres user cannot enter, Sluice keeps a cluster elsewhere, and a copy would only link to it.
  if (postgresCanEnter(folder)) process.env.SLUICE_TEST_CLUSTERS = folder;
}

/** Gives a new data folder its database, as a first start would. Outside Jest, that is left to the first start. */
export async function copyBlankCluster(home) {
  const folder = process.env.SLUICE_TEST_CLUSTERS;
  if (!folder) return;
  const blank = join(folder, 'blank');
  if (!existsSync(blank)) await makeCluster(folder, blank);
  mkdirSync(home, { mode: 0o700 });
  execFileSync('cp', ['-a', blank, join(home, 'postgres')]);
}

async function makeCluster(folder, path) {
  const { LocalPostgres } = await import('../../dist/infra/database/local-postgres.js');
  const { migrate } = await import('../../dist/infra/database/migrate.js');
  const { onPostgres } = await import('../../dist/infra/queue/backends.js');
  const draft = scratchFolder(folder);
  const postgres = new LocalPostgres(draft);
  const { url } = await postgres.start(new AbortController().signal);
  const client = new pg.Client(url);
  try {
    await client.connect();
    await migrate(client);
    // BullMQ makes its own tables when it is first used.
    const queue = onPostgres(url, console.error).producer('none');
    await queue.obliterate().finally(() => queue.close());
    // Tests kill processes, and never the machine.
    await client.query('ALTER SYSTEM SET fsync = off');
  } finally {
    await client.end();
    await postgres.stop();
  }
  try {
    renameSync(join(draft, 'postgres'), path);
  } catch (error) {
    // Another worker may have been quicker.
    if (!existsSync(path)) throw error;
  }
}
