import { Injectable } from '@nestjs/common';
import { Database } from '../../infra/database/database.js';

/** A check that takes its process down, as by using up the memory, would do so on each worker in turn, for ever. */
export const MAX_CUT_SHORT = 5;

/** Counts the times that a card's checks began on a tree, and never ended. */
@Injectable()
export class CheckStarts {
  constructor(private readonly db: Database) {}

  /** Answers how many in a row were cut short before this one. */
  async begin(cardId: string, tree: string): Promise<number> {
    const [row] = await this.db.$queryRaw<{ count: number }[]>`
      INSERT INTO "CheckStart" AS last VALUES (${cardId}, ${tree}, 1) ON CONFLICT ("cardId") DO UPDATE
      SET tree = excluded.tree, count = CASE WHEN last.tree = excluded.tree THEN last.count + 1 ELSE 1 END
      RETURNING count`;
    return (row?.count ?? 1) - 1;
  }

  /** Takes back the last start of each of a worker's cards. */
  async forgive(workerId: string): Promise<void> {
    await this.db.$executeRaw`
      UPDATE "CheckStart" SET count = count - 1 FROM "Card"
      WHERE id = "cardId" AND "workerId" = ${workerId} AND count > 0`;
  }

  async end(cardId: string): Promise<void> {
    await this.db.checkStart.deleteMany({ where: { cardId } });
  }
}
