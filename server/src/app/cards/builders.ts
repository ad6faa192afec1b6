import type { Database, Prisma } from '../../infra/database/database.js';
import type { BoardRules } from '../../protocol/board.js';
import type { Priority, Progress } from '../../protocol/card.js';
import type { Builder } from '../../protocol/overlap.js';
import type { Sections } from '../../protocol/sections.js';

/** A claim, or a run that does not wait for a person. */
export const AT_WORK = { state: 'running', OR: [{ holdsSlot: true }, { agent: null }] } satisfies Prisma.RunWhereInput;

export const buildLanesOf = ({ workflow }: Pick<BoardRules, 'workflow'>) =>
  workflow.lanes.filter(({ builds }) => builds).map(({ id }) => id);

/** Who is writing code on the board, in any of its repositories. */
export async function buildersOn(db: Database, board: BoardRules): Promise<Builder[]> {
  const rows = await db.run.findMany({
    where: { ...AT_WORK, boardKey: board.key, lane: { in: buildLanesOf(board) } },
    select: { id: true, card: { select: { id: true, priority: true, rank: true, sections: true, progress: true } } },
    orderBy: { queuedAt: 'asc' },
  });
  return rows.map(({ id: runId, card }) => ({
    runId,
    id: card.id,
    repository: (card.progress as unknown as Progress).repository,
    priority: card.priority as Priority,
    rank: card.rank,
    sections: card.sections as Sections,
  }));
}
