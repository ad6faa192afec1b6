import { Prisma } from '../../infra/database/database.js';
import type { Edges } from '../../protocol/graph/cycle.js';

type Reader = Pick<Prisma.TransactionClient, '$queryRaw'>;

/** Every link that can be reached from these cards. */
export async function edgesFrom(db: Reader, ids: string[]): Promise<Edges> {
  const rows = await db.$queryRaw<{ id: string; waitsFor: string[] }[]>`
    WITH RECURSIVE reached (id) AS (
      SELECT unnest(${ids}::text[])
      UNION SELECT "onId" FROM "CardLink" JOIN reached ON "cardId" = reached.id
    )
    SELECT id, array_agg("onId" ORDER BY "onId") AS "waitsFor" FROM reached JOIN "CardLink" ON "cardId" = id GROUP BY id`;
  return new Map(rows.map(({ id, waitsFor }) => [id, waitsFor]));
}

/** The link rows of a card whose links have changed, as parts of the statement that saves it. */
export const replaceLinks = (ids: string[]) => [
  Prisma.sql`DELETE FROM "CardLink" USING card WHERE "cardId" = card.id AND "onId" <> ALL(${ids}::text[])`,
  Prisma.sql`INSERT INTO "CardLink" ("cardId", "onId") SELECT id, unnest(${ids}::text[]) FROM card ON CONFLICT DO NOTHING`,
];
