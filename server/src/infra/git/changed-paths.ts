import { LRUCache } from 'lru-cache';
import { entriesIn } from './output.js';
import type { Repository } from './repositories.js';
import { parseStatus, STATUS_ARGS, type Status } from './status.js';

const known = new LRUCache<string, string[]>({ maxSize: 100_000, sizeCalculation: ({ length }) => length + 10 });

/** What a card's commit changes since it last met the base. It compares trees, and so touches no index. */
export async function committedPaths({ mirror, work }: Repository, cardId: string, commit: string): Promise<string[]> {
  // One card's change is the next one's base, once it has landed.
  const key = `${cardId} ${commit}`;
  const options = ['--name-only', '-z', '--no-renames', '--no-ext-diff'];
  const paths =
    known.get(key) ??
    entriesIn(await work.gitIn(null, ['diff', ...options, `${await mirror.lastBase()}...${commit}`, '--']));
  known.set(key, paths);
  return paths;
}

/** A worktree's status, with each file of a new folder. It takes no lock that an agent's own git could run into. */
export async function statusByFile({ work }: Repository, cardId: string): Promise<Status> {
  return parseStatus(await work.gitIn(cardId, ['--no-optional-locks', ...STATUS_ARGS, '--untracked-files=all']));
}
