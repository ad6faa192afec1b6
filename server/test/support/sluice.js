import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { createClient } from 'graphql-ws';
import pg from 'pg';
import WebSocket from 'ws';
import { copyBlankCluster } from './blank-cluster.js';
import { GraphqlClient, UNJUDGED } from './clients.js';
import { ROOT, scratchFolder } from './scratch.js';
import { ServerProcess } from './server-process.js';

export const CLI = join(ROOT, 'server/dist/cli/main.js');

const NOBODY = { uid: 65534, gid: 65534 };

/** Another user to run it as. There is none unless this is root, and that user can reach Node and this checkout. */
export const ordinaryUser = () =>
  process.getuid() === 0 && spawnSync(process.execPath, [CLI, '--version'], { ...NOBODY, cwd: '/' }).status === 0
    ? NOBODY
    : undefined;

/**
 * A test's server ends before most of what V8 would optimise has paid for the work, which is a fifth of its CPU time.
 * With this, only the hottest code is optimised. Later Nodes have no such flag, and benchmarks run without it.
 */
export const SHORT_LIVED =
  process.env.JEST_WORKER_ID && parseInt(process.versions.node) === 20 ? ['--interrupt-budget=1500000'] : [];

/** With one of these, or by `new Sluice` and `up`, a test gets a true first start. */
const CHOOSES_POSTGRES = ['PATH', 'SLUICE_HOME', 'SLUICE_POSTGRES', 'SLUICE_DATABASE_URL'];

/** Each time that it is asked, all that has come since. */
async function* inBatches(messages) {
  const stream = Readable.from(messages, { highWaterMark: 1000 });
  for await (const first of stream)
    yield [first, ...Array.from({ length: stream.readableLength }, () => stream.read())];
}

/** The built server as a real process, with a real Postgres, in a scratch folder and a clean environment. */
export class Sluice extends ServerProcess {
  /** The `uid` and `gid` to start it with, if not the test's own. */
  user = {};
  node = process.execPath;

  constructor(env = {}) {
    super();
    this.folder = scratchFolder();
    this.home = env.SLUICE_HOME ?? join(this.folder, 'data');
    this.env = { PATH: process.env.PATH, HOME: join(this.folder, 'user'), SLUICE_HOME: this.home, ...env };
    /** For files that a test and its commands both use. Boards in the sandbox can write here. */
    this.shared = join(this.folder, 'shared');
    for (const folder of [this.env.HOME, this.shared]) mkdirSync(folder, { recursive: true });
  }

  /** With SLUICE_TEST_TEAM set it is two servers and a worker, which shows whatever holds only in one process. */
  static async start(env, ...args) {
    if (process.env.SLUICE_TEST_TEAM) return (await import('./team.js')).Team.start(env);
    const sluice = new Sluice(env);
    if (!CHOOSES_POSTGRES.some((name) => env?.[name])) await copyBlankCluster(sluice.home);
    await sluice.up(...args);
    return sluice;
  }

  /** Starts it, or starts it again, and waits until it is ready. */
  async up(...args) {
    const flags = this.node === process.execPath ? SHORT_LIVED : [];
    const line = [...flags, CLI, 'up', '--json', '--port', '0', ...args];
    await this.spawnReady('Sluice', this.node, line, { env: this.env, ...this.user });

    const { url, token } = JSON.parse(readFileSync(join(this.home, 'server.json'), 'utf8'));
    Object.assign(this, { url, ownerToken: token, owner: new GraphqlClient(url, token) });
  }

  /** Does the deed, and waits until it has logged these words since. */
  async saysAfter(words, deed) {
    const from = this.errors.length;
    await deed();
    const exited = this.exited.then(() => Promise.reject(new Error(`It exited:\n${this.errors}`)));
    while (!this.errors.includes(words, from)) await Promise.race([once(this.process.stderr, 'data'), exited]);
  }

  /** Stops it, and deletes all that it and the test made. */
  async remove() {
    await this.stop();
    rmSync(this.folder, { recursive: true, force: true });
  }

  /** Runs the CLI. An object as the last argument holds `env`, `cwd` and `input`. */
  async cli(...args) {
    const { env, cwd = this.folder, input } = typeof args.at(-1) === 'object' ? args.pop() : {};
    const child = spawn(this.node, [CLI, ...args], { cwd, env: { ...this.env, ...env } });
    child.stdin.end(input);
    const [stdout, stderr, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]);
    return { code, stdout, stderr, json: args.includes('--json') ? JSON.parse(stdout) : undefined };
  }

  async token(role, { name = role, board } = {}) {
    const operation = `mutation ($name: String!, $role: String!, $board: String) {
      createToken(name: $name, role: $role, boardId: $board) { ... on NewToken { token } } }`;
    return (await this.owner.request(operation, { name, role, board })).token;
  }

  /** A GraphQL subscription, as an async iterator. */
  subscribe(query, variables, token = this.ownerToken, server = this.url) {
    const connectionParams = token ? { authorization: `Bearer ${token}` } : undefined;
    const url = `${server.replace('http', 'ws')}/graphql`;
    return createClient({ url, webSocketImpl: WebSocket, connectionParams, retryAttempts: 0 }).iterate({
      query,
      variables,
    });
  }

  /** Reads the card, without its gates, now and after changes to it, until it meets the condition. */
  async until(cardId, condition, seconds = 90) {
    const operation = 'subscription ($key: String!) { cardChanged(boardId: $key) { card { id } } }';
    const changes = this.subscribe(operation, { key: cardId.split('-')[0] });
    const timer = setTimeout(() => changes.return(), seconds * 1000);
    try {
      for await (const heard of inBatches(changes)) {
        if (heard.every(({ data: { cardChanged } }) => cardChanged.card && cardChanged.card.id !== cardId)) continue;
        const card = await this.owner.get(cardId, UNJUDGED);
        if (condition(card)) return card;
      }
    } finally {
      clearTimeout(timer);
      await changes.return();
    }
    const history = (await this.owner.history(cardId)).map((line) => line.text).join('\n');
    throw new Error(`${cardId} never met ${condition}\n${history}\n${this.errors}`);
  }

  databaseUrl(database = 'postgres') {
    const read = (name) => readFileSync(join(this.home, 'postgres/data', name), 'utf8');
    return `postgresql://sluice:${read('password')}@127.0.0.1:${read('postmaster.pid').split('\n')[3]}/${database}`;
  }

  /** Runs SQL on its own Postgres, for what no interface can do or show. */
  async sql(statement, values, database) {
    const client = new pg.Client(this.databaseUrl(database));
    await client.connect();
    try {
      return (await client.query(statement, values)).rows;
    } finally {
      await client.end();
    }
  }
}
