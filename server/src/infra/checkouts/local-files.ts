import { existsSync } from 'node:fs';
import { cp, lstat, mkdir, readdir, readFile, realpath, rm, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { isWithin } from '../../protocol/path-containment.js';
import { Mask, secretsIn } from '../../protocol/secrets.js';
import { decodeSaved } from '../../protocol/text.js';

/** A larger file is data, not settings. */
const MAX_SECRET_FILE_BYTES = 64 * 1024;

const nearestFolder = (path: string): string =>
  existsSync(dirname(path)) ? dirname(path) : nearestFolder(dirname(path));

/** The ignored files that a person has listed, such as `.env`, which no commit holds and commands need. */
export class LocalFiles {
  constructor(private readonly source: string) {}

  async copy(paths: readonly string[], root: string): Promise<void> {
    for (const path of paths) {
      const [from, to] = [join(this.source, path), join(root, path)];
      if (!existsSync(from)) throw new Error(`${path} is listed under copy, and there is no ${from}.`);
      // A commit can hold a link in a folder's place.
      if (!isWithin({ path: await realpath(nearestFolder(to)), folder: await realpath(root) })) {
        throw new Error(`${path} would be copied out of the checkout, through a link.`);
      }
      await mkdir(dirname(to), { recursive: true });
      await rm(to, { recursive: true, force: true });
      await cp(from, to, { recursive: true, dereference: true });
    }
  }

  /** `version` changes when any of them does. */
  async inspect(paths: readonly string[]): Promise<{ mask: Mask; version: string }> {
    const present = paths.map((path) => join(this.source, path)).filter((path) => existsSync(path));
    const files = await Promise.all(
      present.map(async (path) => {
        const about = await stat(path);
        const isSettings = about.isFile() && about.size <= MAX_SECRET_FILE_BYTES;
        const inside = about.isDirectory() ? await readdir(path, { recursive: true }) : [];
        const times = await Promise.all(inside.map(async (name) => (await lstat(join(path, name))).ctimeMs));
        const changed = times.reduce((latest, time) => Math.max(latest, time), about.ctimeMs);
        return { changed, secrets: isSettings ? secretsIn(decodeSaved(await readFile(path))) : [] };
      }),
    );
    return {
      mask: new Mask(files.flatMap(({ secrets }) => secrets)),
      version: files.map(({ changed }) => changed).join(),
    };
  }
}
