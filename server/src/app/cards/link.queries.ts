import { Prisma } from '../../infra/database/database.js';
import type { Edges } from '../../protocol/graph/cycle.js';

type Reader = Pick<Prisma.TransactionClient, '$queryRaw'>;

/**
 * What the card `reached.id` waits for. No part lands before all are proven, so whatever waits for one from outside
 * waits for the card that they are the parts of.
 */
const WAITS = Prisma.sql`
  SELECT "onId" FROM "CardLink" WHERE "cardId" = reached.id
  UNION SELECT whole FROM "CardLink" link JOIN "Card" part ON part.id = link."onId",
    substring(part.progress::text FROM '"parent":"([^"]*)"') AS whole
  WHERE link."cardId" = reached.id AND strpos(part.progress::text, '"isPart":true') > 0 AND whole <> reached.id
    AND NOT EXISTS (SELECT FROM "CardLink" WHERE "cardId" = whole AND "onId" = reached.id)
    AND NOT EXISTS (SELECT FROM "Delivery" WHERE "cardId" = part.id AND state = 'landed')`;

/** Every link that can be reached from these cards. */
export async function edgesFrom(db: Reader, ids: string[]): Promise<Edges> {
  const rows = await db.$queryRaw<{ id: string; waitsFor: string[] }[]>`
    WITH RECURSIVE reached (id) AS (
      SELECT unnest(${ids}::text[])
      UNION SELECT "onId" FROM reached, LATERAL (${WAITS}) waits
    )
    SELECT id, array_agg("onId" ORDER BY "onId") AS "waitsFor" FROM reached, LATERAL (${WAITS}) waits GROUP BY id`;
  return new Map(rows.map(({ id, waitsFor }) => [id, waitsFor]));
}

/** The link rows of a card whose links have changed, as parts of the statement that saves it. */
export const replaceLinks = (ids: string[]) => [
  Prisma.sql`DELETE FROM "CardLink" USING card WHERE "cardId" = card.id AND "onId" <> ALL(${ids}::text[])`,
  Prisma.sql`INSERT INTO "CardLink" ("cardId", "onId") SELECT id, unnest(${ids}::text[]) FROM card ON CONFLICT DO NOTHING`,
];
