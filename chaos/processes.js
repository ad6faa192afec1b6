import { readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';

/**
 * The live processes that descend from this run's servers. Parents do not tell, since Postgres and orphans lose theirs.
 * Each has inherited the run's own HOME, or works in its scratch folder under the name `postgres`.
 */
export function descendantsOf({ folder, env }) {
  return readdirSync('/proc')
    .filter((name) => /^\d+$/.test(name))
    .flatMap((pid) => {
      try {
        const read = (name) => readFileSync(join('/proc', pid, name), 'utf8');
        const [cwd, isPostgres] = [readlinkSync(`/proc/${pid}/cwd`), read('comm') === 'postgres\n'];
        const isOurs = isPostgres ? cwd.startsWith(`${folder}/`) : read('environ').includes(`HOME=${env.HOME}\0`);
        return isOurs ? [{ pid: Number(pid), cwd, isPostgres, args: read('cmdline').split('\0') }] : [];
      } catch {
        return []; // It has ended, or is another user's.
      }
    });
}

/** Whether the process was still there. */
export function kill({ pid }) {
  try {
    return process.kill(pid, 'SIGKILL');
  } catch (error) {
    if (error.code === 'ESRCH') return false;
    throw error;
  }
}
