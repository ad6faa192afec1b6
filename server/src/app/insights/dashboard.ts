import { Injectable } from '@nestjs/common';
import { Database } from '../../infra/database/database.js';
import type { Actor } from '../../protocol/actor.js';
import { Refusal } from '../../protocol/refusal.js';
import { BoardsService } from '../boards/boards.service.js';
import { cardsBehind, type CardsBehind, type Selection } from './cards-behind.js';
import { Counter } from './counter.js';
import { figuresOf, type Figures, type Spread, type Sum } from './figures.js';
import { HotSpots, type HotSpotList } from './hot-spots.js';
import { dateOf } from './period.js';
import { readScope, type Asked, type Scope } from './scope.js';

export interface DashboardView extends Figures {
  range: string;
  from: string;
  to: string;
  daysPerPoint: number;
  repositories: string[];
  uncounted: number;
}

/** Reads a board's figures, once all that has happened is counted. */
@Injectable()
export class Dashboard {
  constructor(
    private readonly db: Database,
    private readonly boards: BoardsService,
    private readonly counter: Counter,
    private readonly hotSpots: HotSpots,
  ) {}

  figures(actor: Actor, asked: Asked): Promise<DashboardView | Refusal> {
    return this.read(actor, asked, async (scope, uncounted) => {
      const { board, period } = scope;
      const [sums, spreads] = await Promise.all([this.sums(scope), this.spreads(scope)]);
      return {
        ...{ range: period.range, from: dateOf(period.from), to: dateOf(period.to), daysPerPoint: period.step },
        ...{ repositories: board.repositoryNames, uncounted },
        ...figuresOf(sums, spreads, period, board.workflow),
      };
    });
  }

  budgets(actor: Actor, asked: Asked): Promise<HotSpotList | Refusal> {
    return this.read(actor, asked, (scope) => this.hotSpots.of(scope));
  }

  cards(actor: Actor, asked: Asked & Selection): Promise<CardsBehind | Refusal> {
    return this.read(actor, asked, (scope) => cardsBehind(this.db, scope, asked));
  }

  private async read<T>(actor: Actor, asked: Asked, reading: (scope: Scope, uncounted: number) => Promise<T>) {
    const board = await this.boards.open(actor, asked.boardId);
    if (board instanceof Refusal) return board;
    const scope = readScope(board, asked);
    return scope instanceof Refusal ? scope : reading(scope, await this.counter.catchUp(board));
  }

  /** Only the flow needs what came before the period. */
  private sums({ marks, period: { from, to, step } }: Scope): Promise<Sum[]> {
    return this.db.$queryRaw`
      SELECT kind, name, sum(count)::int AS count, sum(total)::float8 AS total,
        CASE WHEN day < ${from} THEN -1 ELSE (day - ${from}) / ${step} END AS point
      FROM "MarkSum"
      WHERE ${marks} AND day <= ${to} AND (day >= ${from} OR kind IN ('stay', 'leave')) AND kind <> 'overrun' AND count > 0
      GROUP BY kind, name, point`;
  }

  private spreads({ marks, period: { from, to, step } }: Scope): Promise<Spread[]> {
    return this.db.$queryRaw`
      SELECT point, spread[1] AS median, spread[2] AS p85 FROM (
        SELECT point, percentile_cont(ARRAY[0.5, 0.85]) WITHIN GROUP (ORDER BY value) AS spread
        FROM (
          SELECT (day - ${from}) / ${step} AS point, value FROM "Mark"
          WHERE ${marks} AND kind = 'done' AND day BETWEEN ${from} AND ${to}
        ) AS done GROUP BY ROLLUP (point)
      ) AS spreads WHERE spread IS NOT NULL`;
  }
}
