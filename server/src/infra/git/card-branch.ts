import type { Mirror } from './mirror.js';
import { askGit } from './plain-git.js';
import type { Repository } from './repositories.js';

/**
 * Puts a commit on a card's branch of the source. It may replace what Sluice itself pushed there, and nothing else.
 * Returns the commit that is in the way, if there is one.
 */
export async function pushCardBranch(
  { mirror, vault, work }: Repository,
  cardId: string,
  commit: string,
): Promise<string | null> {
  const branch = work.branchOf(cardId);
  const noteOf = (pushed: string) => `refs/published/${branch}/${pushed}`;
  const tip = await mirror.tipOf(branch);
  await vault.bring(cardId);
  if (tip && tip !== commit) {
    const isOwn = await askGit(mirror.path, 'for-each-ref', noteOf(tip));
    if (!isOwn && !(await isKeptBy(mirror, commit, tip))) return tip;
  }
  // First, so that the push is known as Sluice's own even if the server dies before it is recorded.
  await vault.note(cardId, noteOf(commit), commit);
  if (tip !== commit) await mirror.push(commit, branch, { from: tip ?? '' });
  return null;
}

/** The mirror has all of a card's history, so a commit that it lacks is no part of that. */
async function isKeptBy({ path, merges }: Mirror, commit: string, tip: string): Promise<boolean> {
  const isKnown = await askGit(path, 'rev-list', '--ignore-missing', '-1', tip);
  return isKnown !== '' && merges.holds(commit, tip);
}
