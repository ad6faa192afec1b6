import { Injectable } from '@nestjs/common';
import { Database, Prisma } from '../../infra/database/database.js';
import { forget } from '../../infra/git/checkpoint-commits.js';
import type { Actor } from '../../protocol/actor.js';
import type { Card } from '../../protocol/card.js';
import { checkpointRef } from '../../protocol/checkpoint.js';
import { Refusal } from '../../protocol/refusal.js';
import { wordsOfRemoval, type Removable } from '../../protocol/settings/retention.js';
import { BoardsService } from '../boards/boards.service.js';
import { CardStore } from '../cards/card.store.js';

const { sql, empty } = Prisma;

export interface RemovalView {
  kind: string;
  at: string;
  message: string;
}

/** Removes one kind of thing from a landed card, and records that it did. */
@Injectable()
export class Remover {
  constructor(
    private readonly db: Database,
    private readonly cards: CardStore,
    private readonly boards: BoardsService,
  ) {}

  /** Answers how many went. A card that is not ready for it gets no record, and so comes up again. */
  async remove(cardId: string, kind: Removable): Promise<number> {
    const card = await this.cards.get(cardId);
    // Its summary may be written after it lands.
    if (card.run) return 0;
    if (kind === 'checkpoints') return this.removeCheckpoints(card);
    if (kind === 'transcripts') return this.removeTranscripts(card);
    return this.record(card, kind, sql`DELETE FROM "Artifact" WHERE "cardId" = ${cardId}`);
  }

  async list(actor: Actor, cardId: string): Promise<RemovalView[] | Refusal> {
    const card = await this.cards.open(actor, cardId);
    if (card instanceof Refusal) return card;
    const rows = await this.db.removal.findMany({
      where: { cardId: card.id, count: { gt: 0 } },
      orderBy: { kind: 'asc' },
    });
    return rows.map(({ kind, at }) => ({ kind, at: at.toISOString(), message: wordsOfRemoval(kind as Removable, at) }));
  }

  /** A notice takes the place of each, so whatever reads a transcript says what became of it. */
  private removeTranscripts(card: Card): Promise<number> {
    const own = sql`"runId" IN (SELECT id FROM "Run" WHERE "cardId" = ${card.id})`;
    const notice = JSON.stringify({ kind: 'notice', text: wordsOfRemoval('transcripts', new Date()) });
    const first = sql`UPDATE "TranscriptEntry" SET data = ${notice}::json WHERE ${own} AND seq = 1`;
    return this.record(
      card,
      'transcripts',
      first,
      sql`rest AS (DELETE FROM "TranscriptEntry" WHERE ${own} AND seq > 1),`,
    );
  }

  /** Once the worktree is gone, one checkpoint stands for it. That stays, with any uncommitted work that it holds. */
  private async removeCheckpoints(card: Card): Promise<number> {
    const { id, standIn, repository = null } = card;
    if (standIn?.why !== 'reclaim' && standIn?.why !== 'handover') return 0;
    const { vault, mirror } = (await this.boards.of(card)).repository;
    const isEarlier = (ref: string) => {
      const number = Number(ref.split('/').at(-1));
      return ref === checkpointRef(id, number) && number < standIn.checkpoint;
    };
    for (const ref of await vault.shed(id, isEarlier)) await forget(mirror, ref);
    const earlier = sql`DELETE FROM "Checkpoint"
      WHERE "cardId" = ${id} AND repository IS NOT DISTINCT FROM ${repository}::text AND number < ${standIn.checkpoint}`;
    return this.record(card, 'checkpoints', earlier);
  }

  /** In one statement, so that nothing is ever gone without its record. */
  private async record({ id }: Card, kind: Removable, removal: Prisma.Sql, alongside = empty): Promise<number> {
    const [row] = await this.db.$queryRaw<{ count: number }[]>`
      WITH ${alongside} gone AS (${removal} RETURNING 1)
      INSERT INTO "Removal" ("cardId", kind, count) SELECT ${id}, ${kind}, count(*) FROM gone RETURNING count`;
    return row?.count ?? 0;
  }
}
