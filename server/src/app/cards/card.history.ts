import { Injectable } from '@nestjs/common';
import { uniqBy } from 'es-toolkit';
import { Database } from '../../infra/database/database.js';
import type { Actor, Signature } from '../../protocol/actor.js';
import type { CardEvent, Moved } from '../../protocol/events.js';
import { invalid, Refusal } from '../../protocol/refusal.js';
import { CardStore } from './card.store.js';
import { lineOf } from './card.views.js';

const PAGE = 100;
const RECENT_LINES = 10;
const RECENT_COMMENTS = 20;

interface EventRow {
  actor: unknown;
  data: unknown;
  at: Date;
}

const lineOfRow = ({ data, actor, at }: EventRow) => lineOf(data as CardEvent, actor as Signature, at);

/** Reads what has happened to a card. Every list is oldest first. */
@Injectable()
export class CardHistory {
  constructor(
    private readonly db: Database,
    private readonly store: CardStore,
  ) {}

  /** The newest page, or the one before the cursor. */
  async page(actor: Actor, cardId: string, before?: string | null) {
    const page = await this.pageOf(actor, cardId, before, PAGE);
    return page instanceof Refusal ? page : { lines: page.rows.map(lineOfRow), earlier: page.earlier };
  }

  async commentPage(actor: Actor, cardId: string, before?: string | null) {
    const page = await this.pageOf(actor, cardId, before, RECENT_COMMENTS, 'commented');
    if (page instanceof Refusal) return page;
    const lines = page.rows.map((row) => {
      const { text, mentioned } = row.data as { text: string; mentioned?: string[] };
      return { ...lineOfRow(row), text, mentioned };
    });
    return { lines, earlier: page.earlier };
  }

  async recent(cardId: string) {
    return (await this.newest({ cardId }, RECENT_LINES)).map(lineOfRow);
  }

  async comments(cardId: string) {
    const rows = await this.newest({ cardId, type: 'commented' }, RECENT_COMMENTS);
    return rows.map((row) => ({ by: lineOfRow(row).by, text: (row.data as { text: string }).text }));
  }

  /** The last forward move out of each lane, with the gates that it went through. */
  async passages(actor: Actor, cardId: string) {
    const card = await this.store.open(actor, cardId);
    if (card instanceof Refusal) return card;
    const rows = await this.db.event.findMany({ where: { cardId: card.id, type: 'moved' }, orderBy: { id: 'desc' } });
    const forward = rows.map(({ data }) => data as unknown as Moved).filter(({ direction }) => direction === 'forward');
    return uniqBy(forward, ({ from }) => from)
      .map(({ from, to, commit, gates, waived = [] }) => ({ from, to, commit, gates, waived }))
      .reverse();
  }

  /** The event that ended a request. A card has one request at a time, so it is the first such event after it. */
  async endOfRequest(cardId: string, requestId: number): Promise<CardEvent | undefined> {
    const type = { in: ['moved', 'request_refused', 'request_cancelled'] };
    const where = { cardId, type, version: { gt: requestId } };
    return (await this.db.event.findFirst({ where, orderBy: { id: 'asc' } }))?.data as CardEvent | undefined;
  }

  async hasRequest(cardId: string, requestId: number): Promise<boolean> {
    return (await this.db.event.count({ where: { cardId, type: 'move_requested', version: requestId } })) > 0;
  }

  private async pageOf(actor: Actor, cardId: string, before: string | null | undefined, size: number, type?: string) {
    const card = await this.store.open(actor, cardId);
    if (card instanceof Refusal) return card;
    if (before && !/^\d{1,18}$/.test(before)) return invalid('That cursor did not come from this list.');

    const found = await this.newest(
      { cardId: card.id, type, id: before ? { lt: BigInt(before) } : undefined },
      size + 1,
    );
    const rows = found.slice(-size);
    return { rows, earlier: found.length > size ? String(rows[0]?.id) : null };
  }

  private async newest(where: { cardId: string; type?: string; id?: { lt: bigint } }, take: number) {
    return (await this.db.event.findMany({ where, orderBy: { id: 'desc' }, take })).reverse();
  }
}
