import { Injectable } from '@nestjs/common';
import { Database, type Prisma } from '../../infra/database/database.js';
import type { Actor } from '../../protocol/actor.js';
import type { Priority } from '../../protocol/card.js';
import { invalid, notFound, Refusal } from '../../protocol/refusal.js';
import { clip, list } from '../../protocol/text.js';
import type { Board } from '../boards/board.js';
import { BoardsService } from '../boards/boards.service.js';
import { CardFeed } from './card.feed.js';
import { progressOf } from './card.store.js';
import { inBrief, lineOf, type CardInBrief, type HistoryLine } from './card.views.js';

const DEFAULT_PAGE = 50;
const MAX_PAGE = 500;
const MAX_QUERY_LENGTH = 500;

export interface Search {
  boardId: string;
  query?: string | null;
  lane?: string | null;
  cursor?: string | null;
  first?: number | null;
}

export interface CardPage {
  cards: CardInBrief[];
  nextCursor: string | null;
}

/** Reads many cards of a board, in brief. */
@Injectable()
export class CardSearch {
  constructor(
    private readonly db: Database,
    private readonly boards: BoardsService,
    private readonly feed: CardFeed,
  ) {}

  /** One lane in its own order, or the whole board by number. */
  async search(actor: Actor, { boardId, query, lane: laneName, cursor, first }: Search): Promise<CardPage | Refusal> {
    const board = await this.boards.open(actor, boardId);
    if (board instanceof Refusal) return board;
    const lane = laneName ? board.workflow.find(laneName) : null;
    if (lane === undefined) {
      const lanes = board.workflow.lanes.map(({ id }) => id);
      return notFound(`There is no lane "${clip(laneName ?? '', 60)}". The lanes are: ${list(lanes, 30)}.`);
    }
    const take = first ?? DEFAULT_PAGE;
    if (take < 1 || take > MAX_PAGE) return invalid(`A page holds 1 to ${MAX_PAGE} cards.`);
    if (query && (query.length > MAX_QUERY_LENGTH || query.includes('\0'))) {
      return invalid(`A query is text of at most ${MAX_QUERY_LENGTH} characters.`);
    }
    const after = cursor ? afterCursor(cursor, lane !== null) : {};
    if (after instanceof Refusal) return after;

    const rows = await this.db.card.findMany({
      where: { boardKey: board.key, lane: lane?.id, AND: [after, matching(query?.trim())] },
      omit: { description: true, sections: true },
      orderBy: lane ? [{ rank: 'asc' }, { number: 'asc' }] : { number: 'asc' },
      take: take + 1,
    });
    const last = rows.length > take ? rows[take - 1] : undefined;
    return {
      cards: rows
        .slice(0, take)
        .map((row) => inBrief({ ...row, ...progressOf(row), priority: row.priority as Priority })),
      nextCursor: last ? `${last.number}:${last.rank}` : null,
    };
  }

  async lanes({ key, workflow }: Board) {
    const counts = await this.db.card.groupBy({ by: ['lane'], where: { boardKey: key }, _count: true });
    return workflow.lanes.map(({ id, name, wipLimit, specialist }) => {
      const count = counts.find(({ lane }) => lane === id)?._count ?? 0;
      return { boardId: key, id, name, wipLimit, specialist: specialist?.id ?? null, count };
    });
  }

  /** Each change to the board's cards. The first message has no card, and says that the watch has begun. */
  async watch(actor: Actor, boardId: string) {
    const board = await this.boards.open(actor, boardId);
    if (board instanceof Refusal) return board;
    const greeting: { card: CardInBrief | null; movedFrom: string | null; lines: HistoryLine[] } = {
      card: null,
      movedFrom: null,
      lines: [],
    };
    return this.feed.stream(board.key, greeting, ({ card, events, actor, now }) => ({
      card: inBrief(card),
      movedFrom: events.find((event) => event.type === 'moved')?.from ?? null,
      lines: events.map((event) => lineOf(event, actor, new Date(now))).filter(({ text }) => text),
    }));
  }
}

function afterCursor(cursor: string, byRank: boolean): Prisma.CardWhereInput | Refusal {
  if (!/^\d{1,9}:-?\d{1,20}(\.\d{1,20})?$/.test(cursor)) return invalid('That cursor did not come from this list.');
  const [number, rank] = cursor.split(':').map(Number);
  return byRank
    ? { rank: { gte: rank }, OR: [{ rank: { gt: rank } }, { number: { gt: number } }] }
    : { number: { gt: number } };
}

function matching(query: string | undefined): Prisma.CardWhereInput {
  if (!query) return {};
  // Prisma hands this to LIKE as it is.
  const text = { contains: query.replace(/[\\%_]/g, '\\$&'), mode: 'insensitive' } as const;
  return { OR: [{ id: query.toUpperCase() }, { title: text }, { description: text }, { labels: { has: query } }] };
}
