import { Prisma, type Database } from '../../infra/database/database.js';
import type { BoardRules } from '../../protocol/board.js';
import { denyCycle } from '../../protocol/graph/cycle.js';
import { linksOf } from '../../protocol/graph/links.js';
import type { Refusal } from '../../protocol/refusal.js';
import { changesLinks, saveStatement, type Save } from './card.statement.js';
import { edgesFrom } from './link.queries.js';

/** Only a throw makes Prisma roll back. */
class Undone extends Error {
  constructor(readonly outcome: false | Refusal) {
    super();
  }
}

export const gainsLinks = (save: Save) =>
  changesLinks(save) && linksOf(save.after).some((id) => !linksOf(save.before).includes(id));

/**
 * Saves cards together, and undoes it all if their links then hold a cycle. No one card's version can guard against
 * that, so a board's links change under one lock. Taking a link away needs none.
 */
export async function saveLinked(db: Database, board: BoardRules, saves: Save[]): Promise<boolean | Refusal> {
  const work = async (tx: Prisma.TransactionClient) => {
    await tx.$executeRaw`SELECT pg_advisory_xact_lock(hashtextextended(${`${board.key} links`}, 0))`;
    if (saves.length > 1) await lockInOrder(tx, board, saves);
    for (const save of saves) {
      const saved = await tx.$queryRaw<unknown[]>(saveStatement(board, save, undefined));
      if (saved.length === 0) throw new Undone(false);
    }
    const changed = saves.filter(gainsLinks).map(({ after }) => after.id);
    const cycle = changed.length > 0 && denyCycle(changed, await edgesFrom(tx, changed));
    if (cycle) throw new Undone(cycle);
    return true;
  };
  return db.$transaction(work).catch((error: unknown) => {
    if (error instanceof Undone) return error.outcome;
    throw error;
  });
}

/** Every other save locks its card and then its tallies. Taking both in that order, at the start, rules out a deadlock. */
async function lockInOrder(tx: Prisma.TransactionClient, board: BoardRules, saves: Save[]): Promise<void> {
  const ids = saves.map(({ before }) => before.id);
  await tx.$executeRaw`SELECT FROM "Card" WHERE id = ANY(${ids}::text[]) ORDER BY id FOR NO KEY UPDATE`;
  const places = saves
    .flatMap(({ before, after }) => (before.version > 0 ? [before, after] : [after]))
    .map((card) => Prisma.sql`(${card.number}::int, ${card.archived}::boolean, ${card.lane}, ${card.labels}::text[])`);
  // A row that does not exist yet can be locked only by making it.
  await tx.$executeRaw`
    INSERT INTO "Tally" ("boardKey", kind, name, shard, count)
    SELECT ${board.key}, kind, name, shard, 0
    FROM (VALUES ${Prisma.join(places)}) AS place (number, archived, lane, labels),
      tallies_of(number, archived, lane, labels)
    GROUP BY kind, name, shard ORDER BY kind, name, shard
    ON CONFLICT ("boardKey", kind, name, shard) DO UPDATE SET count = "Tally".count`;
}
