import { Injectable } from '@nestjs/common';
import { localDay } from '../../fitness/waiver.js';
import { Database } from '../../infra/database/database.js';
import type { Actor } from '../../protocol/actor.js';
import { LEASE_MS } from '../../protocol/card.js';
import { Refusal } from '../../protocol/refusal.js';
import type { Spent } from '../../protocol/spending.js';
import { NO_USAGE, usageIn, type Usage } from '../../protocol/usage.js';
import { BoardsService } from '../boards/boards.service.js';

const MEASURES = { seconds: true, tokens: true, usd: true } as const;
const DAYS_SHOWN = 31;

/** What runs have used, and whether their workers are still there. */
@Injectable()
export class Ledger {
  constructor(
    private readonly db: Database,
    private readonly boards: BoardsService,
  ) {}

  /**
   * Renews the run's lease, and stores its totals. The day gains only what is new, so saying it twice is harmless. A
   * lease that has run out stays lost, since the run's calls may have been refused meanwhile.
   */
  async record(runId: string, { seconds, tokens, usd }: Usage): Promise<void> {
    const [now, until] = [new Date(), new Date(Date.now() + LEASE_MS)];
    await this.db.$executeRaw`
      WITH was AS (SELECT id, seconds, tokens, usd FROM "Run" WHERE id = ${runId} FOR NO KEY UPDATE),
      gain AS (
        UPDATE "Run" run SET (seconds, tokens, usd) = (${seconds}, ${tokens}, ${usd}),
          "leaseUntil" = CASE WHEN "leaseUntil" > ${now} THEN ${until} ELSE "leaseUntil" END
        FROM was WHERE run.id = was.id
        RETURNING run."boardKey", run.seconds - was.seconds AS seconds,
          run.tokens - coalesce(was.tokens, 0) AS tokens, run.usd - coalesce(was.usd, 0) AS usd
      )
      INSERT INTO "DailyUsage" AS sum ("boardKey", day, seconds, tokens, usd)
      SELECT "boardKey", ${localDay()}, seconds, tokens, usd FROM gain WHERE seconds > 0 OR tokens > 0 OR usd > 0
      ON CONFLICT ("boardKey", day) DO UPDATE SET seconds = sum.seconds + excluded.seconds,
        tokens = coalesce(sum.tokens + excluded.tokens, sum.tokens, excluded.tokens),
        usd = coalesce(sum.usd + excluded.usd, sum.usd, excluded.usd)`;
  }

  /** What counts against a new run's budgets: the card's runs since a person last retried it, and the board's day. */
  async spent({ id, boardKey, retriedAt }: { id: string; boardKey: string; retriedAt: number }): Promise<Spent> {
    const [{ _sum: card }, day] = await Promise.all([
      this.db.run.aggregate({ where: { cardId: id, queuedAt: { gte: new Date(retriedAt) } }, _sum: MEASURES }),
      this.db.dailyUsage.findUnique({ where: { boardKey_day: { boardKey, day: localDay() } }, select: MEASURES }),
    ]);
    return { run: NO_USAGE, card: { ...card, seconds: card.seconds ?? 0 }, day: day ?? NO_USAGE };
  }

  /** What the card's runs have cost since its session began. A resumed agent counts that in its total. */
  async costOfSession(cardId: string, since: number): Promise<number | undefined> {
    const where = { cardId, endedAt: { gte: new Date(since) } };
    return (await this.db.run.aggregate({ where, _sum: { usd: true } }))._sum.usd ?? undefined;
  }

  /** The last days on which the board's runs worked, newest first. */
  async days(actor: Actor, boardId: string): Promise<(Usage & { day: string })[] | Refusal> {
    const board = await this.boards.open(actor, boardId);
    if (board instanceof Refusal) return board;
    const days = await this.db.dailyUsage.findMany({
      where: { boardKey: board.key },
      orderBy: { day: 'desc' },
      take: DAYS_SHOWN,
    });
    return days.map((row) => ({ day: row.day, ...usageIn(row) }));
  }

  async noteToolsListed({ id, role }: Actor): Promise<void> {
    if (role === 'run')
      await this.db.run.updateMany({ where: { id, listedTools: false }, data: { listedTools: true } });
  }

  async standingOf(id: string): Promise<{ listedTools: boolean; hasLease: boolean }> {
    const { listedTools, leaseUntil } = await this.db.run.findUniqueOrThrow({ where: { id } });
    return { listedTools, hasLease: leaseUntil !== null && leaseUntil > new Date() };
  }
}
