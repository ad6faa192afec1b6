import { Injectable } from '@nestjs/common';
import { Database, Prisma, type CardRow } from '../../infra/database/database.js';
import type { Actor } from '../../protocol/actor.js';
import type { Priority } from '../../protocol/card.js';
import { RANK } from '../../protocol/rank.js';
import { invalid, notFound, Refusal } from '../../protocol/refusal.js';
import { clip, list } from '../../protocol/text.js';
import type { WholeBoard } from '../boards/board.js';
import { BoardsService } from '../boards/boards.service.js';
import { conditionsOf, denyFilter, type CardFilter } from './card.filter.js';
import { progressOf } from './card.store.js';
import { inBrief, type CardInBrief } from './card.views.js';

const { sql, join, raw } = Prisma;

const DEFAULT_PAGE = 50;
const MAX_PAGE = 500;
const MAX_LABELS = 200;

export interface Search {
  boardId: string;
  /** Short for `filter.query`. */
  query?: string | null;
  filter?: CardFilter | null;
  lane?: string | null;
  cursor?: string | null;
  first?: number | null;
}

export interface CardPage {
  cards: CardInBrief[];
  nextCursor: string | null;
}

const BRIEF = [
  'id',
  'boardKey',
  'number',
  'version',
  'lane',
  'rank',
  'archived',
  'title',
  'priority',
  'labels',
  'progress',
] as const;
const BRIEF_COLUMNS = raw(BRIEF.map((column) => `"${column}"`).join());

/** Reads many cards of a board: in brief, or only their number. */
@Injectable()
export class CardSearch {
  constructor(
    private readonly db: Database,
    private readonly boards: BoardsService,
  ) {}

  /** One lane in its own order, or the whole board by number. */
  async search(actor: Actor, search: Search): Promise<CardPage | Refusal> {
    const board = await this.boards.open(actor, search.boardId);
    if (board instanceof Refusal) return board;
    const lane = search.lane ? board.workflow.find(search.lane) : null;
    if (lane === undefined) {
      const lanes = board.workflow.lanes.map(({ id }) => id);
      return notFound(`There is no lane "${clip(search.lane ?? '', 60)}". The lanes are: ${list(lanes, 30)}.`);
    }
    const take = search.first ?? DEFAULT_PAGE;
    if (take < 1 || take > MAX_PAGE) return invalid(`A page holds 1 to ${MAX_PAGE} cards.`);
    const filter = { ...search.filter, query: search.filter?.query ?? search.query };
    const rest = denyFilter(board, filter) ?? afterCursor(search.cursor, lane !== null);
    if (rest instanceof Refusal) return rest;

    const conditions = [among(board, filter), ...(lane ? [sql`lane = ${lane.id}`] : []), ...rest];
    const rows = await this.db.$queryRaw<Pick<CardRow, (typeof BRIEF)[number]>[]>`
      SELECT ${BRIEF_COLUMNS} FROM "Card" WHERE ${join(conditions, ' AND ')}
      ORDER BY ${raw(lane ? 'rank' : 'number')} LIMIT ${take + 1}`;
    const last = rows.length > take ? rows[take - 1] : undefined;
    return {
      cards: rows
        .slice(0, take)
        .map((row) => inBrief({ ...row, ...progressOf(row), priority: row.priority as Priority }, board)),
      nextCursor: last ? `${last.number}:${last.rank}` : null,
    };
  }

  /** Each lane, with how many of its cards meet the filter, and how many it holds against its WIP limit. */
  async lanes(board: WholeBoard, filter: CardFilter) {
    const refusal = denyFilter(board, filter);
    if (refusal) return refusal;
    const { key, workflow } = board;
    const isFiltered = filter.archived === true || conditionsOf(board, filter).length > 0;
    const [totals, matches] = await Promise.all([
      this.tallies(key, 'lane'),
      isFiltered ? this.matches(board, filter) : null,
    ]);
    return workflow.lanes.map(({ id, name, wipLimit, specialist }) => {
      const countIn = (counts: Count[]) => counts.find((one) => one.name === id)?.count ?? 0;
      const counts = { count: countIn(matches ?? totals), total: countIn(totals) };
      return { boardId: key, id, name, wipLimit, specialist: specialist?.id ?? null, ...counts, filter };
    });
  }

  /** Those of the cards in its lanes, the most used first. */
  async labels(boardKey: string): Promise<string[]> {
    return (await this.tallies(boardKey, 'label')).map(({ name }) => name);
  }

  private tallies(boardKey: string, kind: 'lane' | 'label'): Promise<Count[]> {
    return this.db.$queryRaw`
      SELECT name, sum(count)::int AS count FROM "Tally" WHERE "boardKey" = ${boardKey} AND kind = ${kind}
      GROUP BY name HAVING sum(count) > 0 ORDER BY 2 DESC, name LIMIT ${MAX_LABELS}`;
  }

  private matches(board: WholeBoard, filter: CardFilter): Promise<Count[]> {
    return this.db
      .$queryRaw`SELECT lane AS name, count(*)::int AS count FROM "Card" WHERE ${among(board, filter)} GROUP BY lane`;
  }
}

interface Count {
  name: string;
  count: number;
}

const among = (board: WholeBoard, filter: CardFilter) =>
  join(
    [
      sql`"boardKey" = ${board.key}`,
      raw(filter.archived ? 'archived' : 'NOT archived'),
      ...conditionsOf(board, filter),
    ],
    ' AND ',
  );

function afterCursor(cursor: Search['cursor'], byRank: boolean): Prisma.Sql[] | Refusal {
  if (!cursor) return [];
  const [, number, rank = ''] = /^(\d{1,9}):(.+)$/.exec(cursor) ?? [];
  if (!RANK.test(rank)) return invalid('That cursor did not come from this list.');
  return [byRank ? sql`rank > ${rank}` : sql`number > ${Number(number)}`];
}
