import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type pg from 'pg';
import { Config } from '../../infra/config/config.js';
import { holderOf } from '../../infra/config/folder-lock.js';
import { setting } from '../../infra/config/paths.js';
import { readServerFile } from '../../infra/config/server-file.js';
import { appliedMigrations, shippedMigrations } from '../../infra/database/migrate.js';
import { ServerLock } from '../../infra/database/server-lock.js';
import { messageOf } from '../../protocol/text.js';
import { mutate, REFUSAL } from '../client.js';

const ASK = `mutation { result: saveWork { ... on SavedWork { gaps } ${REFUSAL} } }`;

const ANY_WORKTREE = `SELECT FROM "Card" LEFT JOIN "Delivery" ON "cardId" = id
  WHERE "workerId" IS NOT NULL AND state IS DISTINCT FROM 'landed' LIMIT 1`;

/** Has what is only in worktrees put in the database: by the server, or here if none runs. Answers what is not. */
export async function saveWork(home: string, client: pg.Client, url: string, signal: AbortSignal): Promise<string[]> {
  const gap = (why: string) => [`What worktrees have gained since their last checkpoints: ${why}`];
  const config = new Config(home, url);
  let lock: ServerLock | undefined;
  try {
    if ((await client.query(ANY_WORKTREE)).rowCount === 0) return [];
    const hasRun = existsSync(join(home, 'node.id'));
    // A server that waits for room holds no lock on the database, and must find it free when it goes on.
    if (hasRun && !holderOf(home))
      lock = await ServerLock.take(url, signal, config.isAlone ? undefined : config.nodeId);
    if (!lock) {
      if (!readServerFile(home) && !setting('URL')) return gap(`no server runs in ${home}, to ask for new ones.`);
      return (await mutate<{ gaps: string[] }>(ASK)).gaps;
    }
    if ((await appliedMigrations(client)).length < shippedMigrations().length)
      return gap('this version of Sluice has yet to be started on the database.');
    return await saveStopped(config, lock);
  } catch (error) {
    return gap(messageOf(error));
  } finally {
    lock?.release();
  }
}

/** The server's own services, with no port open and no job taken. */
async function saveStopped(config: Config, lock: ServerLock): Promise<string[]> {
  const { createApp } = await import('../../api/create-app.js');
  const { InfraModule } = await import('../../infra/infra.module.js');
  const { WorkSaver } = await import('../../app/worktrees/work.saver.js');
  const app = await createApp(config, InfraModule.with(config, lock));
  try {
    await app.init();
    return await app.get(WorkSaver).saveStopped();
  } finally {
    await app.close();
  }
}
