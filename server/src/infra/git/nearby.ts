import { opendir, stat } from 'node:fs/promises';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { compact, uniq, uniqBy, withTimeout } from 'es-toolkit';

/** Where people tend to keep code, in their home folder. */
const CODE_FOLDERS = ['code', 'dev', 'git', 'projects', 'repos', 'src', 'work', 'Developer', 'Projects'];

const MOST_ENTRIES = 300;

/** A network folder that hangs costs only its own suggestions. */
const LIMIT_MS = 1500;

/** The git checkouts at, in and beside `start`, and in the usual folders. `start` is first, then the latest used. */
export async function repositoriesNear(start: string): Promise<string[]> {
  const parents = uniq([start, dirname(start), ...CODE_FOLDERS.map((name) => join(homedir(), name))]);
  const groups = await Promise.all([
    orNothing(() => checkoutsAmong([start])),
    ...parents.map((parent) => orNothing(async () => checkoutsAmong(await foldersIn(parent)))),
  ]);
  const found = groups
    .flat()
    .sort((a, b) => Number(b.path === start) - Number(a.path === start) || b.usedAt - a.usedAt);
  // Where case does not count, two of the usual folders are one.
  return uniqBy(found, ({ inode }) => inode).map(({ path }) => path);
}

const orNothing = <T>(look: () => Promise<T[]>) => withTimeout(look, LIMIT_MS).catch((): T[] => []);

async function foldersIn(parent: string): Promise<string[]> {
  const names: string[] = [];
  for await (const { name } of await opendir(parent)) if (names.push(name) === MOST_ENTRIES) break;
  return names.filter((name) => !name.startsWith('.')).map((name) => join(parent, name));
}

async function checkoutsAmong(paths: string[]) {
  const looks = paths.map(async (path) => {
    const dotGit = await stat(join(path, '.git')).catch(() => null);
    return dotGit && { path, usedAt: dotGit.mtimeMs, inode: `${dotGit.dev}/${dotGit.ino}` };
  });
  return compact(await Promise.all(looks));
}
