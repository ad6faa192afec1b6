import { Prisma } from '../../infra/database/database.js';
import type { Mark } from './history.js';

const { sql } = Prisma;

export interface CardMark extends Mark {
  number: number;
  repository: string;
}

/**
 * Lists the cards that have events which nobody has seen. Ids do not commit in order, so a cursor would pass over some.
 * What is kept instead is every span of ids not seen so far, and an id that never commits stays in one for good.
 */
export const noticeEvents = (quietMs: number) => sql`
  WITH found AS (
    SELECT span.id AS span, span.first, span.last, event.* FROM "UnseenEvents" span,
      LATERAL (SELECT id, "cardId", at FROM "Event" WHERE id BETWEEN span.first AND span.last OFFSET 0) event
  ), seen AS (
    DELETE FROM "UnseenEvents" WHERE id IN (SELECT DISTINCT span FROM found)
  ), unseen AS (
    INSERT INTO "UnseenEvents" (first, last) SELECT * FROM (
      SELECT coalesce(lag(id) OVER (PARTITION BY span ORDER BY id) + 1, first), id - 1 FROM found
      UNION ALL SELECT max(id) + 1, last FROM found GROUP BY span, last
    ) AS rest (first, last) WHERE first <= last
  )
  INSERT INTO "UncountedCard" ("boardKey", number, "dueAt")
  SELECT split_part("cardId", '-', 1), split_part("cardId", '-', 2)::int, max(at) + ${quietMs} * interval '1 ms'
  FROM found GROUP BY "cardId"
  ON CONFLICT ("boardKey", number) DO UPDATE SET "dueAt" = excluded."dueAt"`;

/** Whatever adds or removes marks changes their sums in the same statement. */
const withSums = (change: Prisma.Sql, sign: 1 | -1) => sql`
  WITH changed AS (${change} RETURNING *)
  INSERT INTO "MarkSum" AS kept ("boardKey", day, kind, name, repository, count, total)
  SELECT "boardKey", day, kind, name, repository, ${sign}::int * count(*), ${sign}::int * sum(value::numeric(30, 9)) FROM changed
  GROUP BY "boardKey", day, kind, name, repository
  ON CONFLICT ("boardKey", day, kind, name, repository)
  DO UPDATE SET (count, total) = (kept.count + excluded.count, kept.total + excluded.total)`;

export const removeMarks = (boardKey: string, numbers: number[]) =>
  withSums(sql`DELETE FROM "Mark" WHERE "boardKey" = ${boardKey} AND number = ANY(${numbers}::int[])`, -1);

export function addMarks(boardKey: string, marks: CardMark[]): Prisma.Sql {
  const all = (column: keyof CardMark) => marks.map((one) => one[column]);
  return withSums(
    sql`INSERT INTO "Mark" ("boardKey", number, repository, kind, name, day, value, place)
      SELECT ${boardKey}, * FROM unnest(${all('number')}::int[], ${all('repository')}::text[], ${all('kind')}::text[],
        ${all('name')}::text[], ${all('day')}::int[], ${all('value')}::float8[]) WITH ORDINALITY`,
    1,
  );
}
