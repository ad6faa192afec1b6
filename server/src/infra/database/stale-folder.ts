import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { SetupError } from '../config/setup-error.js';
import type { ServerLock } from './server-lock.js';

/** A restore applies the migrations anew, so this id changes. A replica, a dump and pg_upgrade all keep it. */
const ABOUT = `SELECT id, ARRAY(SELECT folder FROM "Board" UNION SELECT folder FROM "Repository") AS folders
  FROM _prisma_migrations WHERE finished_at IS NOT NULL ORDER BY migration_name LIMIT 1`;

/**
 * Refuses a data folder that knows this database's repositories from before a restore. A card that was made after the
 * backup has left its branch and worktree there, which the next card with that number would take for its own.
 */
export async function denyStaleFolder(home: string, lock: ServerLock): Promise<void> {
  const [database] = await lock.query<{ id: string; folders: string[] }>(ABOUT);
  const file = join(home, 'node.databases');
  const joined = existsSync(file) ? readFileSync(file, 'utf8') : '';
  if (!database || joined.includes(database.id)) return;
  if (joined && database.folders.some((folder) => existsSync(join(home, 'repos', folder, 'work.git')))) {
    throw new SetupError(
      `${home} is from before this database was restored, and may hold the work of cards whose numbers are used again. Set SLUICE_HOME to a new folder.`,
    );
  }
  appendFileSync(file, `${database.id}\n`, { flush: true });
}
