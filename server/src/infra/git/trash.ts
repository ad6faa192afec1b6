import { execFile } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { existsSync, lstatSync } from 'node:fs';
import { chmod, mkdir, readdir, rename } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import type { Repository } from './repositories.js';

/** Folders only: a file may be a hard link into a package manager's store, whose modes are not ours to change. */
const OPEN_FOLDERS = ['-type', 'd', '!', '-perm', '-700', '-exec', 'chmod', 'u+rwx', '{}', ';'];

/** Where a board's worktrees go to be deleted. A rename is instant and whole, and deleting is neither. */
export class Trash {
  private readonly path: string;

  constructor({ work }: Repository) {
    this.path = join(dirname(work.path), 'trash');
  }

  /** A link is taken itself, and never followed. */
  async take(path: string): Promise<void> {
    const about = lstatSync(path, { throwIfNoEntry: false });
    if (!about) return;
    // Moving a folder rewrites its `..`.
    if (about.isDirectory()) await chmod(path, 0o700);
    await mkdir(this.path, { recursive: true });
    await rename(path, join(this.path, randomUUID()));
  }

  /** In other processes, so that 50,000 files do not hold up the server's own reading and writing. */
  async empty(signal: AbortSignal): Promise<void> {
    const run = (command: string, ...args: string[]) => promisify(execFile)(command, args, { signal });
    for (const name of existsSync(this.path) ? await readdir(this.path) : []) {
      const path = join(this.path, name);
      await run('rm', '-rf', path).catch(async () => {
        await run('find', path, ...OPEN_FOLDERS);
        await run('rm', '-rf', path);
      });
    }
  }
}
