import { pickBy } from 'es-toolkit';
import type pg from 'pg';
import { to as copyTo } from 'pg-copy-streams';
import { SetupError } from '../config/setup-error.js';
import { appliedMigrations, shippedMigrations } from '../database/migrate.js';
import type { NewEntry } from './archive.js';
import { partName, type Manifest } from './format.js';
import { quoted, tablesOf, withColumns } from './session.js';

/** A tar names an entry's size before its content, so a table goes in parts that are small enough to hold. */
const PART_BYTES = 4 * 1024 * 1024;

/** These are true only of the processes that were running. */
const PASSING = ['Node', 'Outbox'];

type Description = Pick<Manifest, 'postgres' | 'takenAt' | 'folders' | 'migrations' | 'tables' | 'sequences'>;

/** Sluice's tables as they were at one moment. It keeps nobody waiting, but for a migration. */
export class Snapshot {
  /** How many each table had, once it has been read. */
  readonly rows: Record<string, number> = {};

  private constructor(
    private readonly client: pg.Client,
    readonly description: Description,
  ) {}

  static async take(client: pg.Client): Promise<Snapshot> {
    await client.query('BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY');
    const takenAt = new Date().toISOString();
    const all = await tablesOf(client);
    if (!all._prisma_migrations) throw new SetupError('Sluice has never run on this database.');
    const migrations = await appliedMigrations(client);

    // Another application may share the schema.
    const made = shippedMigrations().map(({ sql }) => sql);
    const isOwn = (name: string) => made.some((sql) => sql.includes(quoted(name)));
    const tables = pickBy(all, (_, name) => isOwn(name) && !PASSING.includes(name)) as typeof all;
    await client.query(`LOCK ${Object.keys(tables).map(quoted).join(', ')} IN ACCESS SHARE MODE`);

    // No snapshot holds a sequence still, so these are at or past every id in it.
    const { rows: counters } = await client.query<[string, string]>({
      text: `SELECT owned.relname, pg_sequence_last_value(owned.oid) FROM pg_class owned JOIN pg_depend ON objid = owned.oid
        WHERE relkind = 'S' AND classid = 'pg_class'::regclass AND refobjid = ANY($1::regclass[])`,
      values: [Object.keys(tables).map(quoted)],
      rowMode: 'array',
    });
    const sequences = Object.fromEntries(counters.filter(([, value]) => value));
    const folders = all.Node?.includes('folders')
      ? 'ARRAY(SELECT DISTINCT unnest(folders) FROM "Node")'
      : `'{}'::text[]`;
    const { rows } = await client.query<Pick<Description, 'postgres' | 'folders'>>(
      `SELECT current_setting('server_version') AS postgres, ${folders} AS folders`,
    );
    return new Snapshot(client, { postgres: '', folders: [], ...rows[0], takenAt, migrations, tables, sequences });
  }

  async *entries(): AsyncGenerator<NewEntry> {
    for (const [table, columns] of Object.entries(this.description.tables)) {
      const copy = this.client.query(copyTo(`COPY ${withColumns(table, columns)} TO STDOUT`));
      let place = 0;
      for await (const content of inParts(copy)) yield { name: partName(table, place++), content };
      this.rows[table] = copy.rowCount;
    }
  }

  /** Whether any row holds something that only the secret key opens. */
  get needsKey(): boolean {
    return Object.entries(this.description.tables).some(([name, all]) => all.includes('sealed') && this.rows[name]);
  }
}

/** Each part is whole rows. In COPY's text format, a newline is nothing but the end of one. */
async function* inParts(rows: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  let [held, size]: [Buffer[], number] = [[], 0];
  for await (const chunk of rows) {
    const end = size + chunk.length >= PART_BYTES ? chunk.lastIndexOf('\n') + 1 : 0;
    if (end > 0) {
      yield Buffer.concat([...held, chunk.subarray(0, end)]);
      [held, size] = [[], 0];
    }
    held.push(chunk.subarray(end));
    size += chunk.length - end;
  }
  if (size > 0) yield Buffer.concat(held);
}
