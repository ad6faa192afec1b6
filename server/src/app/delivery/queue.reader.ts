import { Injectable } from '@nestjs/common';
import { sortBy, union } from 'es-toolkit';
import { Database, Prisma } from '../../infra/database/database.js';
import { withoutCredentials } from '../../infra/git/git.js';
import type { Actor } from '../../protocol/actor.js';
import { isShelved, type Card } from '../../protocol/card.js';
import type { DeliveryState } from '../../protocol/delivery.js';
import { Refusal } from '../../protocol/refusal.js';
import type { Board, WholeBoard } from '../boards/board.js';
import { BoardsService } from '../boards/boards.service.js';
import { CardStore } from '../cards/card.store.js';
import { deliveryInFull, inBrief } from '../cards/card.views.js';
import { MergeQueue } from './merge-queue.js';

const SHOWN = { queued: 100, published: 50, ready: 50, landed: 20 };

/** Landed cards pile up for good, and many get archived. Only so many are looked through for those that were not. */
const LANDINGS_SEARCHED = 500;

type Step = 'pushing' | 'checking' | 'publishing' | 'next' | 'waiting';

export type QueueView = Exclude<Awaited<ReturnType<QueueReader['read']>>, Refusal>;

/** Shows a board's deliveries: the merge queue, what could join it, and what it has landed lately. */
@Injectable()
export class QueueReader {
  constructor(
    private readonly db: Database,
    private readonly boards: BoardsService,
    private readonly cards: CardStore,
    private readonly queue: MergeQueue,
  ) {}

  async read(actor: Actor, boardKey: string) {
    const board = await this.boards.open(actor, boardKey);
    if (board instanceof Refusal) return board;
    const [queued, published, ready, landed] = await Promise.all([
      this.list(board, 'queued'),
      this.list(board, 'published'),
      this.list(board, 'ready'),
      this.list(board, 'landed'),
    ]);
    return { queued, published, ready, landed };
  }

  /** Where the cards of the first repository land, of a board that the caller has opened. */
  async repositoryOf(boardKey: string): Promise<string> {
    return withoutCredentials((await this.boards.of({ boardKey })).repository.mirror.source);
  }

  private async list(board: WholeBoard, state: DeliveryState) {
    const found = await this.idsOf(board, state);
    const keys = this.boards.viewsOf(board).map(({ repositoryKey }) => repositoryKey);
    const atWork = state === 'queued' ? await this.queue.cardsAtWork(keys) : [];
    // Cards that wait let others pass, so one at work may stand far down the line.
    const ids = union(found.slice(0, SHOWN[state]), atWork);
    const cards = sortBy(await this.cards.getMany(ids), [({ id }) => ids.indexOf(id)]);
    const entries = await Promise.all(
      cards.map(async (card) => entryOf(card, await this.boards.of(card), atWork.includes(card.id))),
    );
    // A card may have gone on between the two readings.
    return { cards: entries.filter(({ delivery }) => delivery?.state === state), hasMore: found.length > SHOWN[state] };
  }

  /** The queue in its order, and the others newest first. There is one more than is shown, if there is. */
  private async idsOf({ key }: WholeBoard, state: DeliveryState): Promise<string[]> {
    const order = Prisma.raw(state === 'queued' ? 'since ASC' : 'since DESC');
    const rows = await this.db.$queryRaw<{ id: string }[]>`
      SELECT "cardId" AS id FROM (
        SELECT "cardId", since FROM "Delivery" WHERE state = ${state} AND "boardKey" = ${key}
        ORDER BY ${order} LIMIT ${state === 'landed' ? LANDINGS_SEARCHED : null}::int
      ) AS delivery
      WHERE NOT (SELECT archived FROM "Card" WHERE id = "cardId")
      ORDER BY ${order} LIMIT ${SHOWN[state] + 1}`;
    return rows.map(({ id }) => id);
  }
}

function entryOf(card: Card, board: Board, isAtWork: boolean) {
  const { id, title, repository, activity, attention, paused, delivery } = inBrief(card, board);
  const step = stepOf(card, board, isAtWork);
  const doing: Partial<Record<Step, string>> = {
    pushing: `Pushing to ${board.base}`,
    checking: `Checking it together with ${board.base}`,
  };
  return {
    ...{ id, title, repository, step, attention, paused, delivery },
    activity: (step && doing[step]) ?? activity,
    ...deliveryInFull(card, board),
  };
}

function stepOf(card: Card, board: Board, isAtWork: boolean): Step | null {
  const { order, wait, push } = card.delivery ?? {};
  if (!order) return null;
  if (wait) return 'waiting';
  if (push) return 'pushing';
  if (board.paused || isShelved(card)) return 'waiting';
  if (order.goal === 'publish') return 'publishing';
  return isAtWork ? 'checking' : 'next';
}
