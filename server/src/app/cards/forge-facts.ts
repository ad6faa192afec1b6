import type { Database } from '../../infra/database/database.js';
import type { ForgeFact } from '../../protocol/facts.js';
import { startsCi } from '../../protocol/merge-waits.js';
import { deliveryOf } from '../../protocol/settings/delivery.js';
import type { Board } from '../boards/board.js';

const CI_REMEMBERED_MS = 30 * 24 * 60 * 60_000;

export function forgeFactOf(board: Board): ForgeFact {
  const { by, start } = deliveryOf(board);
  return { byRequest: by === 'pull_request', publishesUnasked: start !== 'person' };
}

/** CI that is set up outside the repository shows only in the checks that it has made. */
export async function hasCi(db: Database, board: Board, ...commits: string[]): Promise<boolean> {
  const where = { repositoryKey: board.repositoryKey, changedAt: { gt: new Date(Date.now() - CI_REMEMBERED_MS) } };
  if (await db.forgeChecks.findFirst({ where, select: { commit: true } })) return true;
  const listings = await Promise.all(commits.map((commit) => board.repository.mirror.snapshots.list(commit)));
  return listings.some((listing) => [...listing.keys()].some((path) => startsCi(path)));
}

/** Why CI will never report on the commit. That is known only where Sluice itself does the pushing. */
export async function whyNoCi(db: Database, board: Board, ...commits: string[]): Promise<string | undefined> {
  if (!board.workflow.has('published')) return undefined;
  const { by, ci } = deliveryOf(board);
  if (by !== 'pull_request') return 'The board does not deliver by pull request, so CI has seen nothing.';
  return ci || (await hasCi(db, board, ...commits)) ? undefined : 'The repository has no CI.';
}
