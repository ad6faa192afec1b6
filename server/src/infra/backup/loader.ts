import { pipeline } from 'node:stream/promises';
import type pg from 'pg';
import { from as copyFrom } from 'pg-copy-streams';
import { list } from '../../protocol/text.js';
import { SetupError } from '../config/setup-error.js';
import { migrateWithin, shippedMigrations } from '../database/migrate.js';
import type { Contents } from './inspection.js';
import { quoted, tablesOf, withColumns } from './session.js';

interface ForeignKey {
  table: string;
  name: string;
  definition: string;
}

/** Fills an empty database from a backup, in a transaction that its caller commits. It needs no superuser. */
export class Loader {
  private readonly rows = new Map<string, number>();
  private foreignKeys: ForeignKey[] = [];

  constructor(
    private readonly client: pg.Client,
    private readonly contents: Contents,
  ) {}

  /** Makes the tables as they were when the backup was taken, with nothing that acts on a new row. */
  async begin(): Promise<void> {
    const { client } = this;
    await client.query('BEGIN');
    const found = Object.keys(await tablesOf(client));
    if (found.length > 0) {
      throw new SetupError(
        `The database ${client.database} is not empty: it has ${list(found, 3)}. Restore into a new one.`,
      );
    }
    const names = this.contents.manifest.migrations.map(({ name }) => name);
    await migrateWithin(
      client,
      shippedMigrations().filter(({ name }) => names.includes(name)),
    );

    const { rows } = await client.query<ForeignKey>(
      `SELECT conrelid::regclass::text AS table, conname AS name, pg_get_constraintdef(oid) AS definition
       FROM pg_constraint WHERE contype = 'f' AND conrelid = ANY($1::regclass[])`,
      [this.tables],
    );
    this.foreignKeys = rows;
    await this.runAll([
      ...rows.map(({ table, name }) => `ALTER TABLE ${table} DROP CONSTRAINT ${quoted(name)}`),
      ...this.tables.map((table) => `ALTER TABLE ${table} DISABLE TRIGGER USER`),
      // A migration may have put in a first row.
      `TRUNCATE ${this.tables.join(', ')}`,
    ]);
  }

  async add(table: string, rows: AsyncIterable<Buffer>): Promise<void> {
    const columns = this.contents.manifest.tables[table] ?? [];
    const copy = this.client.query(copyFrom(`COPY ${withColumns(table, columns)} FROM STDIN`));
    await pipeline(rows, copy);
    this.rows.set(table, (this.rows.get(table) ?? 0) + copy.rowCount);
  }

  /** Checks what was added, and then brings it up to this version of Sluice. */
  async finish(): Promise<void> {
    const { manifest, summary } = this.contents;
    for (const table of Object.keys(manifest.tables)) {
      const [loaded = 0, taken] = [this.rows.get(table), summary.rows[table]];
      if (loaded !== taken) throw new SetupError(`The backup holds ${loaded} rows of ${table}, and names ${taken}.`);
    }
    const setSequences = 'SELECT setval(quote_ident(key)::regclass, value::bigint) FROM json_each_text($1)';
    await this.client.query(setSequences, [manifest.sequences]);
    await this.runAll([
      // First, so that the keys are checked by a good plan.
      `ANALYZE ${this.tables.join(', ')}`,
      ...this.foreignKeys.map((key) => `ALTER TABLE ${key.table} ADD CONSTRAINT ${quoted(key.name)} ${key.definition}`),
      ...this.tables.map((table) => `ALTER TABLE ${table} ENABLE TRIGGER USER`),
    ]);
    await migrateWithin(this.client, shippedMigrations());
  }

  private get tables(): string[] {
    return Object.keys(this.contents.manifest.tables).map(quoted);
  }

  private async runAll(statements: string[]): Promise<void> {
    await this.client.query(statements.join(';\n'));
  }
}
