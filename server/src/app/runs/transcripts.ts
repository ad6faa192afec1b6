import { Injectable } from '@nestjs/common';
import { Database } from '../../infra/database/database.js';
import { Bus } from '../../infra/team/bus.js';
import { Relay } from '../../infra/team/relay.js';
import type { Actor } from '../../protocol/actor.js';
import { invalid, notFound, Refusal } from '../../protocol/refusal.js';
import type { Mask } from '../../protocol/secrets.js';
import { clip } from '../../protocol/text.js';
import type { TranscriptEntry } from '../../protocol/transcript.js';
import { CardStore } from '../cards/card.store.js';
import { TranscriptWriter } from './transcript.writer.js';

const PAGE = 200;
const PAGE_BYTES = 256 * 1024;

interface Around {
  before?: number | null;
  after?: number | null;
}

export type NumberedEntry = TranscriptEntry & { seq: number };

@Injectable()
export class Transcripts {
  private readonly live: Relay<NumberedEntry[]>;

  constructor(
    private readonly db: Database,
    private readonly cards: CardStore,
    bus: Bus,
  ) {
    this.live = new Relay<NumberedEntry[]>(bus, 'transcript', []);
  }

  writerFor(runId: string, mask: Mask): TranscriptWriter {
    let count = 0;
    return new TranscriptWriter(mask, async (entries) => {
      const rows = entries.map((data, index) => ({ runId, seq: count + index + 1, data }));
      await this.db.transcriptEntry.createMany({ data: rows });
      count += rows.length;
      this.live.publish(runId, rows.map(numbered));
    });
  }

  /** The last page, or the one before or after an entry. Entries are numbered from 1, with no gaps. */
  async page(actor: Actor, runId: string, { before = null, after = null }: Around): Promise<NumberedEntry[] | Refusal> {
    const id = await this.open(actor, runId);
    if (id instanceof Refusal) return id;
    if (before !== null && after !== null) return invalid('Give `before` or `after`, and not both.');
    const [back, forth] = after === null ? [PAGE - 1, 0] : [0, PAGE - 1];

    // With no gaps, a page's candidates are a range. Those nearest to its edge are kept, and always one.
    const rows = await this.db.$queryRaw<{ seq: number; data: unknown }[]>`
      WITH edge AS (
        SELECT coalesce(${after}::bigint + 1, least(${before}::bigint - 1, max(seq))) AS seq
        FROM "TranscriptEntry" WHERE "runId" = ${id}
      ), near AS (
        SELECT entry.seq, data, abs(entry.seq - edge.seq) AS distance, octet_length(data::text) AS bytes
        FROM "TranscriptEntry" entry, edge
        WHERE "runId" = ${id} AND entry.seq BETWEEN edge.seq - ${back}::int AND edge.seq + ${forth}::int
      )
      SELECT seq, data FROM (SELECT *, sum(bytes) OVER (ORDER BY distance) AS total FROM near) summed
      WHERE distance = 0 OR total <= ${PAGE_BYTES}::int ORDER BY seq`;
    return rows.map(numbered);
  }

  /** New entries, in batches. An empty one says that the watch has begun, or begun again after a gap. */
  async watch(actor: Actor, runId: string) {
    const id = await this.open(actor, runId);
    return id instanceof Refusal ? id : this.live.watch(id);
  }

  /** A run's id is its card's id and a count, as in SHOP-12.3. */
  private async open(actor: Actor, runId: string): Promise<string | Refusal> {
    const [, cardId = runId, count] = /^(.+)\.([1-9]\d*)$/.exec(runId) ?? [];
    const card = await this.cards.open(actor, cardId);
    if (card instanceof Refusal) return card;
    return Number(count) <= card.runCount ? `${card.id}.${count}` : notFound(`There is no run ${clip(runId, 40)}.`);
  }
}

const numbered = ({ seq, data }: { seq: number; data: unknown }) => ({ seq, ...(data as TranscriptEntry) });
