import { stat } from 'node:fs/promises';
import { isAbsolute, resolve } from 'node:path';
import { gitWithin } from './git.js';
import { parseStatus, STATUS_ARGS } from './status.js';

const LIMIT_MS = 15_000;

/** A checkout that a person works in by hand. Nothing here writes to it. */
export class PersonFolder {
  private constructor(
    readonly path: string,
    /** The folder of its git objects. */
    readonly objects: string,
  ) {}

  /** The checkout that holds this folder, if it still exists and is in one. */
  static async around(folder: string): Promise<PersonFolder | undefined> {
    if (!isAbsolute(folder) || !(await stat(folder).catch(() => null))?.isDirectory()) return undefined;
    const ask = async (...args: string[]) => (await gitWithin(LIMIT_MS, folder, 'rev-parse', ...args)).slice(0, -1);
    const found = await Promise.all([ask('--show-toplevel'), ask('--git-path', 'objects')]).catch(() => undefined);
    return found && new PersonFolder(found[0], resolve(folder, found[1]));
  }

  /** With no optional locks, looking never makes the person's own `git commit` fail. */
  async status() {
    return parseStatus(await gitWithin(LIMIT_MS, this.path, '--no-optional-locks', ...STATUS_ARGS));
  }
}
