import { readFileSync, writeFileSync } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { gunzipSync, gzipSync } from 'node:zlib';
import pg from 'pg';
import { extract, pack } from 'tar-stream';
import { LocalPostgres } from '../../dist/infra/database/local-postgres.js';

export async function sqlOn(url, work) {
  const client = new pg.Client(url);
  await client.connect();
  try {
    return typeof work === 'string' ? (await client.query(work)).rows : await work(client);
  } finally {
    await client.end();
  }
}

/** A team's own Postgres: the packaged version, which the system's is not, and with settings of its own. */
export class OwnPostgres {
  static async start(folder) {
    process.env.SLUICE_POSTGRES = 'packaged';
    const postgres = new LocalPostgres(folder);
    delete process.env.SLUICE_POSTGRES;
    const { url } = await postgres.start(new AbortController().signal);
    await sqlOn(
      url,
      `CREATE ROLE team LOGIN PASSWORD 'team';
       ALTER ROLE team SET TimeZone = 'Asia/Kathmandu';
       ALTER ROLE team SET extra_float_digits = -5`,
    );
    return Object.assign(new OwnPostgres(), { url, count: 0, stop: () => postgres.stop() });
  }

  /** The address of an empty database, for its owner, who is no superuser. */
  async database() {
    const name = `team${++this.count}`;
    await sqlOn(this.url, `CREATE DATABASE ${name} OWNER team`);
    return Object.assign(new URL(this.url), { username: 'team', password: 'team', pathname: name }).href;
  }
}

/** Writes a copy of a backup, whose entries `change` is given and answers, as `[header, content]`. */
export async function repack(from, to, change) {
  const [reader, writer, entries] = [extract(), pack(), []];
  reader.end(gunzipSync(readFileSync(from)));
  for await (const entry of reader) entries.push([entry.header, await buffer(entry)]);
  for (const [{ name, type, linkname }, content] of change(entries)) writer.entry({ name, type, linkname }, content);
  writer.finalize();
  writeFileSync(to, gzipSync(await buffer(writer), { level: 1 }));
}
