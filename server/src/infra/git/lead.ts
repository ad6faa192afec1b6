import type { Mirror } from './mirror.js';
import { plainGit } from './plain-git.js';

/**
 * Where a commit left the base, and how many it has gained since. Null if the two share no history. `objects` are those
 * of another repository on this machine, which are read where they lie: every agent of the board can read the mirror's.
 */
export async function leadOf(mirror: Mirror, commit: string, base: string, objects?: string) {
  const env = objects ? { GIT_ALTERNATE_OBJECT_DIRECTORIES: `"${objects.replace(/["\\]/g, '\\$&')}"` } : {};
  const ask = async (...args: string[]) => (await plainGit(mirror.path, args, 1, env)).toString().trim();
  const mergeBase = await ask('merge-base', base, commit);
  return mergeBase ? { mergeBase, count: Number(await ask('rev-list', '--count', commit, `^${base}`)) } : null;
}
