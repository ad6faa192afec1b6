import { existsSync, statSync } from 'node:fs';
import { mkdir, readdir, realpath, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type pg from 'pg';
import { readArchive } from '../../infra/backup/archive.js';
import { unbundle, writeEntry } from '../../infra/backup/folder.js';
import { MANIFEST, SAMPLE, SECRET_KEY, SUMMARY, tableOf } from '../../infra/backup/format.js';
import { inspect, type Contents } from '../../infra/backup/inspection.js';
import { Loader } from '../../infra/backup/loader.js';
import { inSession, placesIn } from '../../infra/backup/session.js';
import { dataFolder, setting } from '../../infra/config/paths.js';
import { denyUnfinishedRestore, restoreMarkIn } from '../../infra/config/restore-mark.js';
import { SecretKey } from '../../infra/config/secret-key.js';
import { DatabaseHost } from '../../infra/database/database-host.js';
import { ServerLock } from '../../infra/database/server-lock.js';
import { blameDisk } from '../../infra/disk-room.js';
import { USERS_FOLDERS } from '../../infra/sessions/places.js';
import { list } from '../../protocol/text.js';
import { Failure } from '../output.js';
import { holdBack, type Caution, type Held } from './hold-back.js';

export interface Restored extends Held {
  home: string;
  takenAt: string;
  boards: number;
  cards: number;
  /** What the backup said that it could not save. */
  gaps: string[];
}

/** Their worktrees are not here. As workers that have left, they lose their cards, which go on from their checkpoints. */
const ENROL_FORMER_WORKERS = `INSERT INTO "Node" (id, name, serves, works, state, version, folders)
  SELECT DISTINCT "workerId", 'from before the restore', false, true, 'left', $1, $2::text[]
  FROM "Card" WHERE "workerId" IS NOT NULL`;

/** All of it, or nothing. */
export async function restore(file: string, caution: Caution, signal: AbortSignal): Promise<Restored> {
  const home = dataFolder();
  if (!statSync(file, { throwIfNoEntry: false })?.isFile()) throw new Failure('not_found', `There is no file ${file}.`);
  await denyOccupied(home);
  const contents = await inspect(file, signal);
  denyOtherKey(home, contents);

  const held = await filling(home, async () => {
    const database = new DatabaseHost(home);
    try {
      const url = await database.reach(signal);
      const lock = await ServerLock.take(url, signal);
      if (!lock) throw new Failure('conflict', 'Sluice is running on this database. Restore into a new one.');
      return await inSession(url, signal, async (client) => {
        await load(client, file, contents, home, signal);
        const held = await holdBack(client, caution);
        await client.query('COMMIT');
        return held;
      }).finally(lock.release);
    } finally {
      await database.stop();
    }
  }).catch(blameDisk(home));
  const { rows, gaps } = contents.summary;
  return { home, takenAt: contents.manifest.takenAt, boards: rows.Board ?? 0, cards: rows.Card ?? 0, ...held, gaps };
}

async function load(client: pg.Client, file: string, contents: Contents, home: string, signal: AbortSignal) {
  const loader = new Loader(client, contents);
  await loader.begin();
  // Whoever keeps the key in a variable does not want it on the disk.
  const skipped = [MANIFEST, SUMMARY, ...(setting('SECRET_KEY') ? [SECRET_KEY] : [])];
  for await (const entry of readArchive(file, signal)) {
    const table = tableOf(entry.name);
    if (table) await loader.add(table, entry.content);
    else if (!skipped.includes(entry.name)) await writeEntry(home, entry);
  }
  await loader.finish();
  await client.query(ENROL_FORMER_WORKERS, [contents.manifest.sluice, contents.manifest.folders]);
  await unbundle(home, await placesIn(client));
  if (!existsSync(join(home, SAMPLE))) return;
  const move = [join(contents.manifest.home, SAMPLE), join(home, SAMPLE)];
  for (const table of ['Board', 'Repository'])
    await client.query(`UPDATE "${table}" SET repo = $2 WHERE repo = $1`, move);
}

/** Leaves the folder as it was found, if `work` fails. */
async function filling<T>(home: string, work: () => Promise<T>): Promise<T> {
  await denyOccupied(home);
  const made = await mkdir(home, { recursive: true, mode: 0o700 });
  const mark = restoreMarkIn(home);
  await writeFile(mark, '', { flag: 'wx', flush: true });
  const result = await work().catch(async (error: unknown) => {
    const paths = (await namesIn(home)).map((name) => join(home, name));
    // Under root, `postgres` may be a link to a cluster that was made elsewhere.
    const targets = await Promise.all(paths.map((path) => realpath(path)));
    for (const path of [...targets, ...paths, ...(made ? [home] : [])])
      await rm(path, { recursive: true, force: true });
    throw error;
  });
  await rm(mark);
  return result;
}

/** A new volume has a `lost+found`, and `sluice sessions` and hooks need no server here. */
const namesIn = async (home: string) =>
  (existsSync(home) ? await readdir(home) : []).filter((name) => !['lost+found', ...USERS_FOLDERS].includes(name));

async function denyOccupied(home: string): Promise<void> {
  denyUnfinishedRestore(home);
  const names = await namesIn(home);
  if (names.length === 0) return;
  throw new Failure('conflict', `${home} is not empty: it has ${list(names, 3)}. Set SLUICE_HOME to a new folder.`);
}

function denyOtherKey(home: string, { secretKey }: Contents): void {
  const given = new SecretKey(home).text;
  if (!given || !secretKey || given === secretKey.trim()) return;
  throw new Failure(
    'conflict',
    `SLUICE_SECRET_KEY is not the key that the backup's secrets need. Restore without it, and then set it to what ${join(home, SECRET_KEY)} holds.`,
  );
}
