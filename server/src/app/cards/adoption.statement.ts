import { Prisma } from '../../infra/database/database.js';
import type { Card } from '../../protocol/card.js';
import { ADOPTED_CHECKPOINT } from '../../protocol/sessions/adoption.js';

const { sql } = Prisma;

/** Parts of the statement that saves an adopted card: its session's link to it, and the checkpoint of its commits. */
export function adoptionParts(before: Card, { adoption, repository }: Card): Prisma.Sql[] {
  if (!adoption || before.adoption) return [];
  const link = sql`UPDATE "AgentSession" SET "cardId" = card.id FROM card WHERE key = ${adoption.sessionKey}`;
  if (!adoption.work) return [link];
  const { commit, branch } = adoption.work;
  return [
    link,
    sql`INSERT INTO "Checkpoint"
        ("cardId", number, repository, why, commit, files, branch, uncommitted, paths, edited, omitted, fingerprint)
      SELECT id, ${ADOPTED_CHECKPOINT}, ${repository ?? null}, 'adoption', ${commit}, ${commit}, ${branch}, 0, '{}', '{}', '{}', ''
      FROM card`,
  ];
}
