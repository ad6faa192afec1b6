import { Injectable } from '@nestjs/common';
import { pick, uniq } from 'es-toolkit';
import { localDay } from '../../fitness/waiver.js';
import { Database, Prisma } from '../../infra/database/database.js';
import type { Actor } from '../../protocol/actor.js';
import { LEASE_MS, type Card } from '../../protocol/card.js';
import { Refusal } from '../../protocol/refusal.js';
import type { Spent } from '../../protocol/spending.js';
import { NO_USAGE, usageIn, type Usage } from '../../protocol/usage.js';
import { BoardsService } from '../boards/boards.service.js';

const DAYS_SHOWN = 31;

type Spender = Pick<Card, 'id' | 'boardKey' | 'retriedAt'>;

/** What runs have used, and whether their workers are still there. */
@Injectable()
export class Ledger {
  constructor(
    private readonly db: Database,
    private readonly boards: BoardsService,
  ) {}

  /**
   * Renews the runs' leases, and stores their totals. The day gains only what is new, so saying it twice is harmless. A
   * lease that has run out stays lost, since the run's calls may have been refused meanwhile. Answers which it stored.
   */
  async record(totals: Map<string, Usage>): Promise<string[]> {
    const [now, until] = [new Date(), new Date(Date.now() + LEASE_MS)];
    const column = (measure: keyof Usage) => [...totals.values()].map((used) => used[measure]);
    // To wait for one row while holding others could deadlock with a save of several cards.
    const unlessBusy = totals.size > 1 ? Prisma.raw('SKIP LOCKED') : Prisma.empty;
    const rows = await this.db.$queryRaw<{ id: string }[]>`
      WITH was AS (
        SELECT id, seconds, tokens, usd FROM "Run" WHERE id = ANY(${[...totals.keys()]}::text[])
        FOR NO KEY UPDATE ${unlessBusy}
      ), gain AS (
        UPDATE "Run" run SET (seconds, tokens, usd) = (total.seconds, total.tokens, total.usd),
          "leaseUntil" = CASE WHEN "leaseUntil" > ${now} THEN ${until} ELSE "leaseUntil" END
        FROM was JOIN unnest(${[...totals.keys()]}::text[], ${column('seconds')}::float[], ${column('tokens')}::float[],
          ${column('usd')}::float[]) AS total (id, seconds, tokens, usd) USING (id)
        WHERE run.id = was.id
        RETURNING run.id, run."boardKey", run.seconds - was.seconds AS seconds,
          run.tokens - coalesce(was.tokens, 0) AS tokens, run.usd - coalesce(was.usd, 0) AS usd
      ), days AS (
        INSERT INTO "DailyUsage" AS so_far ("boardKey", day, seconds, tokens, usd)
        SELECT "boardKey", ${localDay()}, sum(seconds), sum(tokens), sum(usd) FROM gain
        WHERE seconds > 0 OR tokens > 0 OR usd > 0 GROUP BY "boardKey" ORDER BY "boardKey"
        ON CONFLICT ("boardKey", day) DO UPDATE SET seconds = so_far.seconds + excluded.seconds,
          tokens = coalesce(so_far.tokens + excluded.tokens, so_far.tokens, excluded.tokens),
          usd = coalesce(so_far.usd + excluded.usd, so_far.usd, excluded.usd)
      )
      SELECT id FROM gain`;
    return rows.map(({ id }) => id);
  }

  /** What counts against a new run's budgets: the card's runs since a person last retried it, and the board's day. */
  async spent(card: Spender): Promise<Spent> {
    return (await this.spentByEach([card]))(card);
  }

  async spentByEach(cards: Spender[]): Promise<(card: Spender) => Spent> {
    const boardKey = { in: uniq(cards.map((card) => card.boardKey)) };
    const [sums, days] = await Promise.all([
      this.db.$queryRaw<(Usage & { id: string })[]>`
        SELECT card.id, sum(seconds) AS seconds, sum(tokens) AS tokens, sum(usd) AS usd
        FROM (SELECT DISTINCT ON (id) * FROM unnest(${cards.map(({ id }) => id)}::text[],
          ${cards.map(({ retriedAt }) => retriedAt)}::float[]) AS card (id, since) ORDER BY id, since DESC) card
        JOIN "Run" ON "cardId" = card.id AND "queuedAt" >= to_timestamp(since / 1000) GROUP BY card.id`,
      this.db.dailyUsage.findMany({ where: { boardKey, day: localDay() } }),
    ]);
    const byCard = new Map(sums.map(({ id, ...sum }) => [id, sum]));
    const byBoard = new Map(days.map((day) => [day.boardKey, pick(day, ['seconds', 'tokens', 'usd'])]));
    return (card) => ({
      run: NO_USAGE,
      card: byCard.get(card.id) ?? NO_USAGE,
      day: byBoard.get(card.boardKey) ?? NO_USAGE,
    });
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
