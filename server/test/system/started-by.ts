import { readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';
import type { Sluice } from '../support/sluice.js';

/**
 * The command lines of all that has this server's HOME or works in its data folder, apart from the server and its
 * Postgres. It does not use the tag by which Sluice finds them, so it sees those that Sluice would miss. Linux only.
 */
export function processesStartedBy(sluice: Sluice): string[] {
  const pids = readdirSync('/proc').filter((name) => /^\d+$/.test(name) && Number(name) !== sluice.process.pid);
  return pids.flatMap((pid) => {
    const found = inspect(pid);
    if (!found || found.cwd.startsWith(join(sluice.home, 'postgres'))) return [];
    return found.env.includes(`HOME=${sluice.env.HOME}`) || found.cwd.startsWith(sluice.home) ? [found.command] : [];
  });
}

/** Undefined for a process that has ended, or is another user's. */
function inspect(pid: string) {
  const words = (name: string) => readFileSync(`/proc/${pid}/${name}`, 'utf8').split('\0');
  try {
    return { cwd: readlinkSync(`/proc/${pid}/cwd`), env: words('environ'), command: words('cmdline').join(' ') };
  } catch (error) {
    if (['ENOENT', 'ESRCH', 'EACCES', 'EPERM'].includes((error as NodeJS.ErrnoException).code ?? '')) return undefined;
    throw error;
  }
}
