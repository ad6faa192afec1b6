import { groupBy } from 'es-toolkit';
import type { Prisma } from '../../infra/database/database.js';
import type { Progress } from '../../protocol/card.js';
import type { CardEvent } from '../../protocol/events.js';
import type { Evidence } from '../../protocol/evidence.js';
import { isGoal } from '../../protocol/graph/links.js';
import { COUNTED_EVENTS, type History, type PastRun } from './history.js';

export interface StoredHistory extends Omit<History, 'lastLane'> {
  number: number;
  repository: string | undefined;
  /** When its last run ended. Infinity while one is live. */
  ranUntil: number;
}

type Rows<Row> = (Row & { cardId: string })[];

/** The histories of some cards of one board, in four queries. */
export async function readHistories(db: Prisma.TransactionClient, ids: string[]): Promise<StoredHistory[]> {
  const cards = await db.$queryRaw<{ id: string; number: number; progress: Progress }[]>`
    SELECT id, number, progress FROM "Card" WHERE id = ANY(${ids}::text[])`;
  const events = await db.$queryRaw<Rows<{ data: CardEvent; at: Date }>>`
    SELECT "cardId", data, at FROM "Event"
    WHERE "cardId" = ANY(${ids}::text[]) AND type = ANY(${COUNTED_EVENTS}::text[]) ORDER BY "cardId", id`;
  const evidence = await db.$queryRaw<Rows<{ record: Evidence; detail: unknown }>>`
    SELECT "cardId", record, detail FROM "Evidence" WHERE "cardId" = ANY(${ids}::text[]) ORDER BY "cardId", id`;
  const runs = await db.$queryRaw<Rows<PastRun & { endedAt: Date | null }>>`
    SELECT "cardId", agent, state, tokens, usd, "endedAt" FROM "Run"
    WHERE "cardId" = ANY(${ids}::text[]) AND "tokenHash" IS NOT NULL ORDER BY "cardId", "queuedAt"`;

  const [eventsOf, evidenceOf, runsOf] = [byCard(events), byCard(evidence), byCard(runs)];
  return cards.map(({ id, number, progress }) => ({
    number,
    repository: progress.repository,
    isGoal: isGoal(progress),
    events: eventsOf(id).map(({ data, at }) => ({ ...data, at: at.getTime() })),
    checks: evidenceOf(id).flatMap(({ record, detail }) =>
      record.kind === 'fitness' || record.kind === 'criteria' ? { ...record, detail: detail ?? {} } : [],
    ),
    runs: runsOf(id),
    ranUntil: Math.max(0, ...runsOf(id).map(({ endedAt }) => endedAt?.getTime() ?? Infinity)),
  }));
}

function byCard<Row>(rows: Rows<Row>): (id: string) => Row[] {
  const groups = groupBy(rows, ({ cardId }) => cardId);
  return (id) => groups[id] ?? [];
}
