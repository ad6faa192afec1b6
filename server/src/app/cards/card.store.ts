import { Injectable } from '@nestjs/common';
import { Database, Prisma, type CardRow } from '../../infra/database/database.js';
import { asId, denyCard, type Actor } from '../../protocol/actor.js';
import type { BoardRules } from '../../protocol/board.js';
import type { Card, Priority, Progress } from '../../protocol/card.js';
import type { CardEvent } from '../../protocol/events.js';
import { notFound, type Refusal } from '../../protocol/refusal.js';
import type { Sections } from '../../protocol/sections.js';
import { clip } from '../../protocol/text.js';
import { buildLanesOf } from './builders.js';
import { saveStatement, type Save } from './card.statement.js';
import { gainsLinks, saveLinked } from './linked.save.js';

const { sql } = Prisma;
export const CARD_ID = /^[A-Z][A-Z0-9]*-\d+$/;

export const progressOf = (row: Pick<CardRow, 'progress'>) => row.progress as unknown as Progress;

type StoredCard = Omit<CardRow, 'needsPersonSince'>;

function cardOf(row: StoredCard): Card {
  const { id, boardKey, number, version, lane, rank, archived, title, description, labels } = row;
  const content = {
    title,
    description,
    labels,
    priority: row.priority as Priority,
    sections: row.sections as Sections,
  };
  return { id, boardKey, number, version, lane, rank, archived, ...content, ...progressOf(row) };
}

/** Reads cards for anyone, and saves them for the door alone. */
@Injectable()
export class CardStore {
  constructor(private readonly db: Database) {}

  /** The card that a caller named, if their token covers it. */
  async open(actor: Actor, cardId: string): Promise<Card | Refusal> {
    const id = asId(cardId);
    const refusal = denyCard(actor, id);
    if (refusal) return refusal;
    const card = CARD_ID.test(id) ? await this.find(id) : undefined;
    return card ?? notFound(`There is no card ${clip(id, 40)}.`);
  }

  /** A card that is known to exist. */
  async get(id: string): Promise<Card> {
    const card = await this.find(id);
    if (!card) throw new Error(`There is no card ${id}.`);
    return card;
  }

  /** Those of these cards that exist, by number. */
  async getMany(ids: string[]): Promise<Card[]> {
    if (ids.length === 0) return [];
    const where = { id: { in: ids.filter((id) => CARD_ID.test(id)) } };
    return (await this.db.card.findMany({ where, orderBy: { number: 'asc' } })).map(cardOf);
  }

  /** Returns the last of them. */
  async takeNumbers(key: string, count: number): Promise<number> {
    const data = { lastCardNumber: { increment: count } };
    return (await this.db.board.update({ where: { key }, data, select: { lastCardNumber: true } })).lastCardNumber;
  }

  /** False if a card has changed since it was read, or a rival took the last place that it needed. */
  async save(board: BoardRules, saves: Save[]): Promise<boolean | Refusal> {
    const [save] = saves;
    if (!save || saves.length > 1 || gainsLinks(save)) return saveLinked(this.db, board, saves);
    const limit = limitOn(board, save);
    const statement = this.db.$queryRaw<unknown[]>(saveStatement(board, save, limit?.hasRoom));
    if (!limit) return (await statement).length > 0;

    // A statement counts with the snapshot that it began with, so the lock must be taken by an earlier one.
    const lock = this.db.$executeRaw`SELECT pg_advisory_xact_lock(hashtextextended(${limit.name}, 0))`;
    const [, saved] = await this.db.$transaction([lock, statement]);
    return saved.length > 0;
  }

  /** Every move makes this read. As one text it is parsed once, where Prisma would copy each document several times. */
  private async find(id: string): Promise<Card | undefined> {
    const [found] = await this.db.$queryRaw<{ row: string }[]>`
      SELECT row_to_json(card)::text AS row FROM "Card" card WHERE id = ${id}`;
    return found && cardOf(JSON.parse(found.row) as StoredCard);
  }
}

/** A limit that spans cards, which no one card's version can guard. */
function limitOn({ key, workflow, maxRuns }: BoardRules, { events }: Save) {
  for (const event of events) {
    if (event.type === 'run_started' || event.type === 'run_resumed') {
      const taken = sql`SELECT count(*) FROM "Run" WHERE state = 'running' AND "boardKey" = ${key} AND "holdsSlot"`;
      // A pause that came after the decision still holds the run back.
      const isPaused = sql`SELECT paused AND ${event.type === 'run_started'} FROM "Board" WHERE key = ${key}`;
      // So does a rival that has begun to build, and whose paths the decision never saw.
      const unseen =
        event.type === 'run_started' && event.beside
          ? sql`${taken} AND lane = ANY(${buildLanesOf({ workflow })}::text[]) AND id <> ALL(${event.beside}::text[])`
          : sql`0`;
      return { name: `${key} runs`, hasRoom: sql`(${taken}) < ${maxRuns} AND NOT (${isPaused}) AND (${unseen}) = 0` };
    }
    const lane = laneNeedingRoom(event);
    const wipLimit = lane && workflow.lane(lane).wipLimit;
    if (wipLimit) {
      const taken = sql`SELECT count(*) FROM "Card" WHERE "boardKey" = ${key} AND NOT archived AND lane = ${lane}`;
      return { name: `${key}/${lane}`, hasRoom: sql`(${taken}) < ${wipLimit}` };
    }
  }
  return undefined;
}

function laneNeedingRoom(event: CardEvent): string | undefined {
  if (event.type === 'restored') return event.isCounted ? event.lane : undefined;
  return event.type === 'moved' && event.gates.includes('wip') && !event.waived?.includes('wip') ? event.to : undefined;
}
