import { readRedisUrl } from '../../infra/config/network.js';
import { dataFolder, setting } from '../../infra/config/paths.js';
import { SecretKey } from '../../infra/config/secret-key.js';
import { SetupError } from '../../infra/config/setup-error.js';
import { runningPostgresIn } from '../../infra/database/local-postgres.js';
import { postgresAt, redisAt } from './services.js';

/** Every other setting describes a machine, and comes from the far one's own environment. */
const PASSED_ON = ['PUBLIC_URL', 'DATABASE_WAIT', 'WORKER_WAIT', 'DRAIN_SECONDS', 'LOG_LEVEL'];

/** The team that a worker started on this machine would join, or else that of the `sluice up` in the data folder. */
export function readTeam() {
  const home = dataFolder();
  const redisUrl = readRedisUrl();
  if (!redisUrl)
    throw new SetupError("A worker needs SLUICE_REDIS_URL, as the team's servers or its `sluice up` have it.");

  function databaseUrl(): string {
    const url = setting('DATABASE_URL') ?? runningPostgresIn(home);
    if (url) return url;
    throw new SetupError(`No Postgres is running in ${home}. Start \`sluice up\` there, or set SLUICE_DATABASE_URL.`);
  }
  const key = new SecretKey(home);
  return {
    services: [postgresAt(databaseUrl), redisAt(redisUrl)],
    /** One machine may work for several teams, each in a data folder of its own. */
    id: key.derive('folder').slice(0, 8),
    settings: {
      ...Object.fromEntries(PASSED_ON.map((name) => [name, setting(name)])),
      LOG_FORMAT: setting('LOG_FORMAT') ?? (process.stderr.isTTY ? 'text' : undefined),
      SECRET_KEY: key.ofTeam().toString('hex'),
    },
  };
}
