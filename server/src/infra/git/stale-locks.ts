import { lstatSync, realpathSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { dirname, join, relative } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { processesIn } from '../processes-in.js';

/** How long a git that may hold a lock is given to finish. */
const PATIENCE_MS = 3_000;

/** Whether this folder lies under `root` with no link on the way. Agents can plant links wherever they can write. */
export const isPlainlyUnder = (root: string, folder: string) =>
  lstatSync(folder, { throwIfNoEntry: false })?.isDirectory() === true &&
  realpathSync(folder) === join(realpathSync(root), relative(root, folder));

/**
 * Removes those of these lock files that a killed git left behind. A lock names no owner, and git may hold one without
 * keeping it open. So it is stale only once every git that was at work in `scope` when it was found has ended.
 */
export async function breakStaleLocks(root: string, locks: string[], scope: string[]): Promise<void> {
  const found = new Map(locks.map((lock) => [lock, identityOf(lock)]));
  const remaining = () => locks.filter((lock) => found.get(lock) && found.get(lock) === identityOf(lock));
  if (remaining().length === 0) return;

  const mayHold = async () => {
    const [atWork, holding] = await Promise.all([processesIn(...scope), processesIn(...locks)]);
    return [...atWork.filter(({ name }) => /^git\b/.test(name)), ...holding].map(({ pid }) => pid);
  };
  const deadline = Date.now() + PATIENCE_MS;
  let suspects = await mayHold();
  while (suspects.length > 0) {
    if (Date.now() > deadline || remaining().length === 0) return;
    await delay(50);
    const alive = await mayHold();
    suspects = suspects.filter((pid) => alive.includes(pid));
  }
  const stale = remaining().filter((lock) => isPlainlyUnder(root, dirname(lock)));
  await Promise.all(stale.map((lock) => rm(lock, { force: true })));
}

/** It differs for a later lock of the same name. */
function identityOf(lock: string): string | undefined {
  const about = lstatSync(lock, { bigint: true, throwIfNoEntry: false });
  return about?.isFile() ? `${about.ino} ${about.ctimeNs}` : undefined;
}
