import { setting } from '../config/paths.js';
import { readServerFile } from '../config/server-file.js';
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

  /** Starts or reaches Postgres, and makes sure that no other Sluice is using it. */
  async lock(stopping: AbortSignal): Promise<ServerLock> {
    const { postgres, home } = this;
    const { url, isAdopted } =
      postgres instanceof LocalPostgres ? await postgres.start(stopping) : { url: postgres, isAdopted: true };
    this.isOursToStop ||= !isAdopted;

    const lock = await ServerLock.take(url, stopping);
    this.isOursToStop = lock !== undefined;
    if (lock) return lock;
    const other = readServerFile(home);
    const where = other && other.pid !== process.pid ? `in ${home}, at ${other.url}` : 'on this database';
    throw new SetupError(`Sluice is already running ${where}.`);
  }

  async stop(): Promise<void> {
    if (this.postgres instanceof LocalPostgres && this.isOursToStop) await this.postgres.stop();
  }
}
