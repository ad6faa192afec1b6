import { chownSync, realpathSync, statSync } from 'node:fs';
import { dirname } from 'node:path';

const NOBODY = 65534;

/** Postgres refuses to run as root, so under root it runs as `nobody`. */
export const postgresUser = process.getuid?.() === 0 ? { uid: NOBODY, gid: NOBODY } : undefined;

export function giveToPostgres(path: string): void {
  if (postgresUser) chownSync(path, postgresUser.uid, postgresUser.gid);
}

export function postgresCanEnter(folder: string): boolean {
  if (!postgresUser) return true;
  const path = realpathSync(folder);
  const { mode, uid } = statSync(path);
  const open = (mode & 0o001) !== 0 || uid === NOBODY;
  return open && (path === '/' || postgresCanEnter(dirname(path)));
}
