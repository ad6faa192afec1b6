import { Injectable } from '@nestjs/common';
import { Database, Prisma } from '../../infra/database/database.js';
import type { Workflow } from '../../protocol/workflow.js';
import type { Cohort } from '../../protocol/workflows/effect.js';

const { sql, empty } = Prisma;

type Row = Omit<Cohort, 'from' | 'skipped'> & { from: string | null; skipped: string | null; ids?: string[] };

// Matched as text, because Postgres's JSON operators fail on some strings that a card may hold.
const has = (text: string) => sql`strpos(progress::text, ${text}) > 0`;
const part = (pattern: string) => sql`substring(progress::text FROM ${pattern})`;

/** Sorts a board's cards, the archive included, into those that a change of workflow treats alike. */
@Injectable()
export class Census {
  constructor(private readonly db: Database) {}

  all(boardKey: string, workflow: Workflow) {
    return this.take(boardKey, workflow, empty, empty);
  }

  /** Those that have yet to be fitted to this revision, with their ids. `was` is the workflow that they are in. */
  unfitted(boardKey: string, was: Workflow, revision: number) {
    const isFitted = sql`${has(`"workflowRevision":${revision},`)} OR ${has(`"workflowRevision":${revision}}`)}`;
    return this.take(boardKey, was, sql`AND NOT (${isFitted})`, sql`, array_agg(id) AS ids`);
  }

  private async take(boardKey: string, { lanes }: Workflow, only: Prisma.Sql, more: Prisma.Sql) {
    const holding = lanes.filter((lane) => lane.holding).map(({ id }) => id);
    const rows = await this.db.$queryRaw<Row[]>`
      SELECT lane, archived,
        CASE WHEN lane = ANY(${holding}::text[]) THEN ${part('"handoff":\\{"from":"([^"]*)"')} END AS "from",
        CASE WHEN ${has('"skipped":[')} THEN ${part('"skipped":(\\[[^\\]]*\\])')} END AS skipped,
        coalesce(state = 'landed' OR (state = 'queued' AND ${has('"push":{"')}), false) OR ${has('"reachedAt":')}
          AS "isFinal",
        ${has('"dependsOn":[')} AS "hasDependencies",
        coalesce(state = 'queued', false) AS "hasOrder",
        NOT ${has('"run":null')} AS "hasRun",
        NOT (${has('"request":null')} AND ${has('"attention":null')}) AS waits,
        count(*)::int AS count ${more}
      FROM "Card" LEFT JOIN "Delivery" ON "cardId" = id
      WHERE "Card"."boardKey" = ${boardKey} ${only}
      GROUP BY 1, 2, 3, 4, 5, 6, 7, 8, 9`;
    return rows.map(({ from, skipped, ids = [], ...cohort }) => ({
      ...cohort,
      from: from ?? undefined,
      skipped: skipped === null ? undefined : (JSON.parse(skipped) as string[]),
      ids,
    }));
  }
}
