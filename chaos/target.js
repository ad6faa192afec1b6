import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import pg from 'pg';
import { GraphqlClient } from '../server/test/support/clients.js';
import { CLI, Sluice } from '../server/test/support/sluice.js';
import { descendantsOf, kill } from './processes.js';
import { within } from './wait.js';

export const OWN_CONNECTION = 'chaos';

/** The server under test. It keeps one port across its lives, and is not waited for as it starts. */
export class Target extends Sluice {
  log = join(this.folder, 'server.log');
  url = '';

  constructor(report) {
    super();
    this.report = report;
  }

  launch() {
    const port = this.url ? new URL(this.url).port : '0';
    const child = spawn(process.execPath, [CLI, 'up', '--port', port], { env: this.env });
    for (const stream of [child.stdout, child.stderr]) stream.on('data', (chunk) => this.note(chunk));
    this.process = child;
    this.exited = once(child, 'exit');
    child.on('exit', (code, signal) => {
      if (this.ending === child) return;
      this.report.violation('exit', `The server ended by itself (${signal ?? `status ${code}`}).`);
      setTimeout(() => this.process === child && this.ending !== child && this.launch(), 1000);
    });
  }

  async begin() {
    this.launch();
    const { url, token } = await within(120, () => this.#serverFile());
    Object.assign(this, { url, owner: new GraphqlClient(url, token) });
  }

  stop(signal) {
    this.ending = this.process;
    return super.stop(signal);
  }

  note(text) {
    appendFileSync(this.log, `${new Date().toISOString().slice(11, 23)} ${String(text).trimEnd()}\n`);
  }

  isReady() {
    return fetch(`${this.url}/healthz`, { signal: AbortSignal.timeout(2000) }).then(
      async (response) => (await response.text()) && response.ok,
      () => false,
    );
  }

  processes() {
    return descendantsOf(this);
  }

  /** Whether there was one to kill. A backend's title starts with `postgres: `, and the postmaster keeps its path. */
  killPostmaster() {
    const postmaster = this.processes().find(({ isPostgres, args }) => isPostgres && args.includes('-D'));
    return postmaster !== undefined && kill(postmaster);
  }

  async connect() {
    const client = new pg.Client({ connectionString: this.databaseUrl(), application_name: OWN_CONNECTION });
    // Its queries fail too, which says the same.
    await client.on('error', () => undefined).connect();
    return client;
  }

  /** Tries again for as long as Postgres could fairly be away. */
  async sql(statement, values) {
    let failure;
    const attempt = async () => {
      const client = await this.connect();
      return (await client.query(statement, values).finally(() => client.end())).rows;
    };
    const rows = await within(90, () => attempt().catch((error) => void (failure = error)), 200);
    if (!rows) throw new Error(`Postgres has not answered for 90 seconds: ${failure.message}`);
    return rows;
  }

  #serverFile() {
    try {
      return JSON.parse(readFileSync(join(this.home, 'server.json'), 'utf8'));
    } catch {
      return undefined; // It is not ready yet.
    }
  }
}
