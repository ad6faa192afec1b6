import { Injectable } from '@nestjs/common';
import { Database } from '../../infra/database/database.js';
import type { Signature } from '../../protocol/actor.js';
import type { Moved } from '../../protocol/events.js';
import type { Batch, SentBatch } from '../../protocol/line-comments.js';

/** The comments that people have sent back. They are events of the card, saved in one statement with its move. */
@Injectable()
export class SentBatches {
  constructor(private readonly db: Database) {}

  /** Oldest first. */
  async all(cardId: string): Promise<(SentBatch & { eventId: bigint })[]> {
    const rows = await this.db.event.findMany({ where: { cardId, type: 'review_sent' }, orderBy: { id: 'asc' } });
    return rows.map(({ id, actor, data, at }) => {
      const { batch } = data as unknown as { batch: Batch };
      return { ...batch, eventId: id, by: batch.author ?? (actor as unknown as Signature).name, at };
    });
  }

  /** Those sent since the card last went forward from this lane. They outlast a block, and any number of runs. */
  async unanswered(cardId: string, lane: string): Promise<SentBatch[]> {
    const batches = await this.all(cardId);
    const [first] = batches;
    if (!first) return [];
    const where = { cardId, type: 'moved', id: { gt: first.eventId } };
    const handedIn = (await this.db.event.findMany({ where, orderBy: { id: 'desc' } })).find(({ data }) => {
      const { from, direction } = data as unknown as Moved;
      return from === lane && direction === 'forward';
    });
    return batches.filter(({ eventId }) => eventId > (handedIn?.id ?? 0n));
  }
}
