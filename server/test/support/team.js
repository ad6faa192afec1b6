import { randomBytes } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { LocalPostgres } from '../../dist/infra/database/local-postgres.js';
import { copyBlankCluster } from './blank-cluster.js';
import { GraphqlClient } from './clients.js';
import { TestRedis } from './redis.js';
import { RoundRobin } from './round-robin.js';
import { ServerProcess } from './server-process.js';
import { CLI, SHORT_LIVED, Sluice } from './sluice.js';

/** One `sluice serve` or `sluice worker`, with a data folder of its own. */
class Member extends ServerProcess {
  constructor(team, command, name, { args = [], env = {}, home = join(team.folder, name) } = {}) {
    super();
    Object.assign(this, { team, command, name, args, env, home });
  }

  /** Starts it, or starts it again, and waits until it is ready. */
  async start() {
    const { team, command, name, home } = this;
    const args = [...SHORT_LIVED, CLI, command, '--json', '--port', '0', '--name', name, ...this.args];
    const env = { SLUICE_LOG_LEVEL: 'warn', ...team.env, ...team.settings, SLUICE_HOME: home, ...this.env };
    this.url = (await this.spawnReady(name, team.node, args, { env })).url;
    this.id = readFileSync(join(home, 'node.id'), 'utf8');
    if (command !== 'serve') return this;
    team.ownerToken = JSON.parse(readFileSync(join(home, 'server.json'), 'utf8')).token;
    this.owner = new GraphqlClient(this.url, team.ownerToken);
    const port = new URL(this.url).port;
    team.proxy.ports.push(port);
    void this.exited.then(() => (team.proxy.ports = team.proxy.ports.filter((one) => one !== port)));
    return this;
  }

  /** Stops it until SIGCONT, and takes its lock, as Postgres would by itself after 20 seconds of silence. */
  async freeze() {
    this.process.kill('SIGSTOP');
    await this.team.sql(
      `SELECT pg_terminate_backend(pid) FROM pg_locks WHERE locktype = 'advisory' AND objsubid = 2 AND objid = hashtext($1)::oid`,
      [this.id],
    );
  }

  keepErrors(errors) {
    super.keepErrors(errors);
    this.team.errors += `${this.name}: ${errors}`;
  }
}

/**
 * Servers and workers as real processes, on a real Postgres and Redis. Tests use it as they would one Sluice, through a
 * round-robin proxy. Its `home` is the first worker's.
 */
export class Team extends Sluice {
  servers = [];
  workers = [];
  redis = new TestRedis();

  /** `servers` and `workers` are counts, or lists of options for `add`. With `isFirstStart` they race to migrate. */
  static async start(env, { servers = 2, workers = 1, isFirstStart } = {}) {
    const team = Object.assign(new Team(env), { plan: { servers, workers, isFirstStart } });
    await team.up().catch(async (error) => {
      await team.remove();
      throw error;
    });
    return team;
  }

  async up() {
    const postgresHome = join(this.folder, 'database');
    if (!existsSync(postgresHome) && !this.plan.isFirstStart) await copyBlankCluster(postgresHome);
    mkdirSync(postgresHome, { recursive: true });
    this.postgres = new LocalPostgres(postgresHome);
    const [{ url }] = await Promise.all([this.postgres.start(new AbortController().signal), this.redis.start()]);
    this.proxy = await new RoundRobin().listen(this.url && Number(new URL(this.url).port));
    this.url = this.proxy.url;
    this.settings = {
      SLUICE_SECRET_KEY:
        this.env.SLUICE_SECRET_KEY ?? this.settings?.SLUICE_SECRET_KEY ?? randomBytes(32).toString('hex'),
      SLUICE_PUBLIC_URL: this.env.SLUICE_PUBLIC_URL ?? this.url,
      SLUICE_DATABASE_URL: url,
      SLUICE_REDIS_URL: this.redis.url,
    };

    const each = (count) => (Array.isArray(count) ? count : Array(count).fill({}));
    const starts = [...this.servers, ...this.workers].map((member) => member.start());
    if (starts.length === 0) {
      starts.push(...each(this.plan.servers).map((options) => this.addServer(options)));
      starts.push(...each(this.plan.workers).map((options) => this.addWorker(options)));
    }
    await Promise.allSettled(starts);
    await Promise.all(starts);

    this.owner = new GraphqlClient(this.url, this.ownerToken);
    mkdirSync(this.home, { recursive: true });
    writeFileSync(join(this.home, 'server.json'), JSON.stringify({ url: this.url, token: this.ownerToken }));
  }

  /** `options` may hold `args`, `env` and `home`. */
  addServer(options) {
    const server = new Member(this, 'serve', `server-${this.servers.length + 1}`, options);
    this.servers.push(server);
    return server.start();
  }

  addWorker(options) {
    const home = this.workers.length === 0 ? this.home : undefined;
    const worker = new Member(this, 'worker', `worker-${this.workers.length + 1}`, { home, ...options });
    this.workers.push(worker);
    return worker.start();
  }

  /** The server that leads now. */
  async leader() {
    const rows = await this.sql(`SELECT id FROM "Node" WHERE leads AND state <> 'left' ORDER BY "seenAt" DESC`);
    return this.servers.find(({ id }) => id === rows[0]?.id);
  }

  /** The worker that holds the card's worktree, if any does. */
  async workerOf(cardId) {
    const [{ workerId }] = await this.sql('SELECT "workerId" FROM "Card" WHERE id = $1', [cardId]);
    return this.workers.find(({ id }) => id === workerId);
  }

  /** SIGINT, unlike SIGTERM, does not wait for runs to end. */
  async stop(signal = 'SIGINT') {
    await Promise.all([...this.workers, ...this.servers].map((member) => member.stop(signal)));
    this.proxy?.close();
    await Promise.all([this.redis.stop(), this.postgres?.stop()]);
  }

  databaseUrl(database = 'postgres') {
    return Object.assign(new URL(this.settings.SLUICE_DATABASE_URL), { pathname: database }).href;
  }
}
