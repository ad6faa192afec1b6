import { readRedisUrl } from '../config/network.js';
import { setting } from '../config/paths.js';
import { nodeIdIn } from '../config/role.js';
import { SetupError } from '../config/setup-error.js';
import { LocalPostgres } from './local-postgres.js';
import { ServerLock } from './server-lock.js';

/** The Postgres that this server uses: a team's, or its own. */
export class DatabaseHost {
  private readonly postgres: LocalPostgres | string;
  /** Its own Postgres may be serving another Sluice in the same data folder. */
  private isOursToStop = false;

  constructor(private readonly home: string) {
    this.postgres = setting('DATABASE_URL') ?? new LocalPostgres(home);
  }

  get isLocal(): boolean {
    return this.postgres instanceof LocalPostgres;
  }

  /** Starts or reaches Postgres, and answers its address. */
  async reach(stopping: AbortSignal): Promise<string> {
    const { postgres } = this;
    const { url, isAdopted } =
      postgres instanceof LocalPostgres ? await postgres.start(stopping) : { url: postgres, isAdopted: true };
    this.isOursToStop ||= !isAdopted;
    return url;
  }

  /** The same, making sure that no other Sluice is using it, but for the rest of its team. */
  async lock(stopping: AbortSignal): Promise<ServerLock> {
    const { home } = this;
    const url = await this.reach(stopping);
    const teamNodeId = readRedisUrl() && nodeIdIn(home);
    const lock = await ServerLock.take(url, stopping, teamNodeId);
    this.isOursToStop = lock !== undefined;
    if (lock) return lock;
    if (!teamNodeId) throw new SetupError('Sluice is already running on this database.');
    throw new SetupError(
      `Sluice is already running in ${home}, or without SLUICE_REDIS_URL on this database. Each server and worker needs a SLUICE_HOME of its own.`,
    );
  }

  async stop(): Promise<void> {
    if (this.postgres instanceof LocalPostgres && this.isOursToStop) await this.postgres.stop();
  }

  /** For whoever reached it without the lock. A server may have adopted it since, and then it is left to that. */
  async leave(): Promise<void> {
    if (!this.isOursToStop) return;
    const { signal } = new AbortController();
    const lock = await ServerLock.take(await this.reach(signal), signal);
    if (lock) await this.stop().finally(lock.release);
  }
}
