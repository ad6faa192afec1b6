import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { SetupError } from './setup-error.js';

/** It is in a data folder from the first step of a restore to the last, so a kill leaves nothing that passes for whole. */
export const restoreMarkIn = (home: string) => join(home, 'restore.unfinished');

export function denyUnfinishedRestore(home: string): void {
  if (!existsSync(restoreMarkIn(home))) return;
  throw new SetupError(
    `A restore into ${home} is under way, or was killed. If it was killed, empty the folder and restore again.`,
  );
}
