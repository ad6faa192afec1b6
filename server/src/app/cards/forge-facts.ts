import type { Database } from '../../infra/database/database.js';
import type { Change, ForgeFact } from '../../protocol/facts.js';
import { startsCi } from '../../protocol/merge-waits.js';
import { deliveryOf } from '../../protocol/settings/delivery.js';
import type { Board } from '../boards/board.js';
import type { Policy } from '../boards/policy.js';

const CI_REMEMBERED_MS = 30 * 24 * 60 * 60_000;
const longAgo = () => new Date(Date.now() - CI_REMEMBERED_MS);

export function forgeFactOf(board: Board): ForgeFact {
  const { by, start } = deliveryOf(board);
  return { byRequest: by === 'pull_request', publishesUnasked: start !== 'person' };
}

/** CI that is set up outside the repository shows only in the checks that it has made. */
export async function hasCi(db: Database, board: Board, ...commits: string[]): Promise<boolean> {
  const where = { repositoryKey: board.repositoryKey, changedAt: { gt: longAgo() } };
  if (await db.forgeChecks.findFirst({ where, select: { commit: true } })) return true;
  const listings = await Promise.all(commits.map((commit) => board.repository.mirror.snapshots.list(commit)));
  return listings.some((listing) => [...listing.keys()].some((path) => startsCi(path)));
}

/** Why CI will never report on the commit. That is known only where Sluice itself does the pushing. */
export async function whyNoCi(db: Database, board: Board, policy: Policy, { commit, base }: Change) {
  if (!board.workflow.has('published')) return undefined;
  const { by, ci } = deliveryOf(board);
  if (by !== 'pull_request') return 'The board does not deliver by pull request, so CI has seen nothing.';
  if (ci || policy.ci.length > 0 || (await hasCi(db, board, commit, base))) return undefined;
  const where = { repositoryKey: board.repositoryKey, madeAt: { gt: longAgo() } };
  return (await db.ciReport.findFirst({ where, select: { id: true } })) ? undefined : 'The repository has no CI.';
}
