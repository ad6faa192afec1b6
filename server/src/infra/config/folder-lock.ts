import { readlinkSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { attempt } from 'es-toolkit';
import { birthOf } from '../executors/tagged-processes.js';
import { readServerFile } from './server-file.js';
import { SetupError } from './setup-error.js';

/** It is a link whose target names a process, since a link appears whole or not at all, even on a full disk. */
const lockIn = (home: string) => join(home, 'node.lock');

const nameAt = (lock: string) => attempt(() => readlinkSync(lock))[1];

const nameOf = (pid: number) => `${pid} ${birthOf(pid)}`;

function otherLiving(name: string | null): number | undefined {
  const pid = Number.parseInt(name ?? '');
  return pid > 0 && pid !== process.pid && name === nameOf(pid) ? pid : undefined;
}

/** The other process that has this data folder, if it is alive. */
export const holderOf = (home: string) => otherLiving(nameAt(lockIn(home)));

/**
 * Takes a data folder for this process, and answers the function that gives it back. The database's lock is not enough:
 * two processes may name different databases, and one may be waiting for its own.
 */
export const lockFolder = (home: string) => take(lockIn(home), home);

function take(lock: string, home: string): () => void {
  const own = nameOf(process.pid);
  const removeIfOf = (name: string | null) => {
    if (nameAt(lock) === name) rmSync(lock, { force: true });
  };
  for (;;) {
    const [error] = attempt<unknown, NodeJS.ErrnoException>(() => symlinkSync(own, lock));
    if (!error) return () => removeIfOf(own);
    if (error.code !== 'EEXIST') throw error;
    const [cause, name] = attempt<string, NodeJS.ErrnoException>(() => readlinkSync(lock));
    if (cause?.code === 'ENOENT') continue;
    const pid = otherLiving(name);
    if (pid) throw takenBy(pid, home);
    // Of two starts that both found it stale, the slower would remove the lock that the quicker has just made.
    const release = take(`${lock}.clearing`, home);
    removeIfOf(name);
    release();
  }
}

function takenBy(pid: number, home: string): SetupError {
  const server = readServerFile(home);
  const where = server?.pid === pid ? `at ${server.url}` : `as process ${pid}`;
  return new SetupError(
    `Sluice is already running in ${home}, ${where}. Each server and worker needs a SLUICE_HOME of its own.`,
  );
}
