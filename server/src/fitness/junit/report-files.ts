import { lstatSync } from 'node:fs';
import { readdir, realpath } from 'node:fs/promises';
import { join, posix } from 'node:path';
import picomatch from 'picomatch';
import { matcher } from '../../protocol/globs.js';

/** Names of failing tests are a help and not a verdict, so a huge checkout is searched only this long. */
const SEARCH_MS = 2_000;

const DEPENDENCY_FOLDERS = new Set([
  ...['.git', 'node_modules', '.yarn', '.pnpm-store', 'bower_components', 'vendor', '.bundle', '.gradle', '.m2'],
  ...['.venv', 'venv', '.tox', '.nox', 'site-packages', '__pycache__'],
]);

/**
 * The regular files that match the globs, or else end in `.xml`, and were written at `since` or later, nearest to the
 * root first. No symbolic link is followed, so the search can neither leave the root nor go round in circles.
 */
export async function* reportFiles(root: string, globs: readonly string[], since: number): AsyncGenerator<string> {
  const deadline = Date.now() + SEARCH_MS;
  const matches = globs.length > 0 ? matcher(globs) : (path: string) => path.endsWith('.xml');
  const realRoot = await realpath(root).catch(() => root);
  const folders = new Set(globs.length > 0 ? await startingFolders(realRoot, globs) : ['']);

  for (const folder of folders) {
    for (const entry of await readdir(join(realRoot, folder), { withFileTypes: true }).catch(() => [])) {
      if (Date.now() > deadline) return;
      const path = folder ? `${folder}/${entry.name}` : entry.name;
      if (entry.isDirectory() && !DEPENDENCY_FOLDERS.has(entry.name)) folders.add(path);
      if (entry.isFile() && matches(path) && writtenAt(join(realRoot, path)) >= since) yield join(realRoot, path);
    }
  }
}

/** The folders that the globs name outright, which may be ones that a search would skip. */
async function startingFolders(realRoot: string, globs: readonly string[]): Promise<string[]> {
  const folders = [];
  for (const glob of globs) {
    const { base, isGlob } = picomatch.scan(glob.trim());
    const folder = posix.join('/', isGlob ? base : posix.dirname(base)).slice(1);
    const path = join(realRoot, folder);
    if ((await realpath(path).catch(() => null)) === path) folders.push(folder);
  }
  return folders;
}

function writtenAt(path: string): number {
  try {
    return lstatSync(path).mtimeMs;
  } catch {
    return -Infinity;
  }
}
