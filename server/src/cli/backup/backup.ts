import { existsSync, lstatSync } from 'node:fs';
import { mkdtemp, rename, rm, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type pg from 'pg';
import { writeArchive, type NewEntry } from '../../infra/backup/archive.js';
import { FolderReader } from '../../infra/backup/folder.js';
import { FORMAT, MANIFEST, SECRET_KEY, SUMMARY, type Manifest, type Summary } from '../../infra/backup/format.js';
import { inSession, placesIn } from '../../infra/backup/session.js';
import { Snapshot } from '../../infra/backup/snapshot.js';
import { firstPathTo } from '../../infra/config/folder-path.js';
import { dataFolder, setting, VERSION } from '../../infra/config/paths.js';
import { denyUnfinishedRestore } from '../../infra/config/restore-mark.js';
import { SecretKey } from '../../infra/config/secret-key.js';
import { readServerFile } from '../../infra/config/server-file.js';
import { DatabaseHost } from '../../infra/database/database-host.js';
import { blameDisk, lackOfRoom } from '../../infra/disk-room.js';
import { Failure } from '../output.js';
import { saveWork } from './save-work.js';

export interface Backup {
  file: string;
  bytes: number;
  takenAt: string;
  boards: number;
  cards: number;
  gaps: string[];
}

/** The file appears whole, or not at all. */
export async function backUp(file: string, force: boolean, signal: AbortSignal): Promise<Backup> {
  const home = firstPathTo(dataFolder());
  denyTaken(file, force);
  denyUnfinishedRestore(home);
  denyElsewhere(home);
  const key = new SecretKey(home);
  const database = new DatabaseHost(home);
  const scratch = await mkdtemp(`${file}.unfinished-`).catch(blameDisk(dirname(file)));
  try {
    const url = await database.reach(signal).catch((error: unknown) => {
      throw lackOfRoom(home) ?? error;
    });
    const draft = join(scratch, 'backup');
    const backup = await inSession(url, signal, async (client) => {
      const gaps = await saveWork(home, client, url, signal);
      const snapshot = await Snapshot.take(client);
      const manifest: Manifest = { format: FORMAT, sluice: VERSION, home, ...snapshot.description };
      const folder = new FolderReader(home, scratch);

      async function* entries(): AsyncGenerator<NewEntry> {
        yield { name: MANIFEST, content: JSON.stringify(manifest, null, 2) };
        yield* snapshot.entries();
        const [places, keyGap] = [await placesIn(client), await whyKeyLacks(key, snapshot, client)];
        // Bundles may take long, and Postgres keeps old rows for as long as the snapshot lasts.
        await client.query('COMMIT');
        if (key.text && !keyGap) yield { name: SECRET_KEY, content: `${key.text}\n` };
        yield* folder.entries(places);
        gaps.push(...(keyGap ? [keyGap] : []), ...folder.gaps);
        yield { name: SUMMARY, content: JSON.stringify({ rows: snapshot.rows, gaps } satisfies Summary, null, 2) };
      }
      await writeArchive(draft, entries(), signal).catch(blameDisk(dirname(file)));
      return { takenAt: manifest.takenAt, boards: snapshot.rows.Board ?? 0, cards: snapshot.rows.Card ?? 0, gaps };
    });
    denyTaken(file, force);
    await rename(draft, file);
    return { file, bytes: (await stat(file)).size, ...backup };
  } finally {
    await rm(scratch, { recursive: true, force: true });
    await database.leave();
  }
}

function denyTaken(file: string, force: boolean): void {
  if (!existsSync(dirname(file))) throw new Failure('not_found', `There is no folder ${dirname(file)}.`);
  const found = lstatSync(file, { throwIfNoEntry: false });
  if (found && !found.isFile()) throw new Failure('invalid', `${file} is not a plain file. Name one to write.`);
  if (found && !force) throw new Failure('conflict', `${file} exists. Choose another name, or add --force.`);
}

function denyElsewhere(home: string): void {
  if (setting('DATABASE_URL')) return;
  const url = setting('URL')?.replace(/\/$/, '');
  if (url && url !== readServerFile(home)?.url) {
    const remedy = "Run it in the server's data folder, without SLUICE_URL.";
    throw new Failure('invalid', `A backup reads the database itself, and cannot be taken through ${url}. ${remedy}`);
  }
  if (existsSync(join(home, 'postgres/data'))) return;
  throw new Failure(
    'not_found',
    `${home} has no database. Set SLUICE_HOME, or SLUICE_DATABASE_URL for one of your own.`,
  );
}

/** A nightly job may lack the variables that the servers have. */
async function whyKeyLacks(key: SecretKey, snapshot: Snapshot, client: pg.Client): Promise<string | undefined> {
  const gap = (why: string) => `The secret key: ${why} Without it, secrets, webhooks and forges do not open.`;
  if (!key.text)
    return snapshot.needsKey ? gap(`SLUICE_SECRET_KEY is not set, and there is no ${key.source}.`) : undefined;
  const newest = 'SELECT name, "keyPrint" FROM "Node" ORDER BY "seenAt" DESC LIMIT 1';
  const [node] = (await client.query<{ name: string; keyPrint: string | null }>(newest)).rows;
  const isOther = node?.keyPrint && node.keyPrint !== key.derive('print');
  return isOther ? gap(`${key.source} holds another than ${node.name} has.`) : undefined;
}
