import { TestBoard } from '../server/test/support/board.js';
import { counted } from '../server/test/support/dashboard.js';
import { STORY } from '../server/test/support/sample.js';

/** A board of copies of one card, each with a story, a label and a line of history, spread over five lanes. */
export async function largeBoard(sluice, size) {
  const board = await TestBoard.create(sluice);
  await board.card({ story: STORY, labels: ['checkout'] });
  await sluice.sql(
    `WITH copies AS (
       INSERT INTO "Card" (id, "boardKey", number, version, lane, rank, title, description, priority, labels, sections, progress)
       SELECT "boardKey" || '-' || n, "boardKey", n, 1, (ARRAY['backlog', 'todo', 'dev', 'review', 'done'])[n % 5 + 1],
         left(rank, 12) || lpad(to_hex(n), 12, '0'), title, description, priority, labels, sections, progress
       FROM "Card", generate_series(2, $2::int) AS n WHERE id = $1 || '-1' RETURNING id
     ), history AS (
       INSERT INTO "Event" ("cardId", version, type, actor, data, at)
       SELECT copies.id, version, type, actor, data, at FROM copies, "Event" WHERE "cardId" = $1 || '-1' AND type = 'created'
     )
     UPDATE "Board" SET "lastCardNumber" = $2 WHERE key = $1`,
    [board.key, size],
  );
  // Otherwise the server would count them for the dashboard while something else is being timed.
  await counted(board);
  await sluice.sql('VACUUM ANALYZE');
  return board;
}
