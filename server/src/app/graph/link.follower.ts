import { Injectable } from '@nestjs/common';
import { Database, Prisma } from '../../infra/database/database.js';
import { SYSTEM } from '../../protocol/actor.js';
import { followLinks } from '../../protocol/commands/depend.command.js';
import { CardDoor } from '../cards/card.door.js';

/** Tells the cards that wait for others what has become of those. It needs no job, so none can be lost. */
@Injectable()
export class LinkFollower {
  constructor(
    private readonly db: Database,
    private readonly door: CardDoor,
  ) {}

  /** Versions only rise, so a link whose sum of the two is what it was has no news. */
  async follow(boardKey?: string): Promise<void> {
    const onBoard = boardKey === undefined ? Prisma.empty : Prisma.sql`AND card."boardKey" = ${boardKey}`;
    const behind = await this.db.$queryRaw<{ id: string; onIds: string[]; sums: number[] }[]>`
      SELECT card.id, array_remove(array_agg("onId"), NULL) AS "onIds",
        array_agg(card.version + coalesce(other.version, 0)) AS sums
      FROM "Card" card LEFT JOIN "CardLink" ON "cardId" = card.id LEFT JOIN "Card" other ON other.id = "onId"
      WHERE card."waitsFor" = 'cards' ${onBoard} AND seen IS DISTINCT FROM card.version + coalesce(other.version, 0)
      GROUP BY card.id ORDER BY card.number`;
    for (const { id, onIds, sums } of behind) {
      await this.door.submit(SYSTEM, id, followLinks);
      await this.db.$executeRaw`
        UPDATE "CardLink" SET seen = looked.sum FROM unnest(${onIds}::text[], ${sums}::int[]) AS looked (id, sum)
        WHERE "cardId" = ${id} AND "onId" = looked.id`;
    }
  }
}
