import { Injectable } from '@nestjs/common';
import { Database } from '../../infra/database/database.js';

const KEPT_MS = 30 * 24 * 60 * 60_000;

/** Results that later checks on a board may use instead of running again. Losing one costs only time. */
@Injectable()
export class ResultStore {
  constructor(private readonly db: Database) {}

  /** Those of the keys that have a result from after `since`. */
  async find<Result>(boardKey: string, keys: string[], since = 0): Promise<Map<string, Result>> {
    if (keys.length === 0) return new Map();
    const at = { gt: new Date(Math.max(since, Date.now() - KEPT_MS)) };
    const rows = await this.db.checkResult.findMany({ where: { boardKey, key: { in: keys }, at } });
    return new Map(rows.map(({ key, result }) => [key, result as Result]));
  }

  async keep(boardKey: string, results: [key: string, result: object][]): Promise<void> {
    if (results.length === 0) return;
    const keys = results.map(([key]) => key);
    const texts = results.map(([, result]) => JSON.stringify(result));
    await this.db.$executeRaw`
      WITH expired AS (
        DELETE FROM "CheckResult"
        WHERE "boardKey" = ${boardKey} AND at < ${new Date(Date.now() - KEPT_MS)} AND key <> ALL(${keys}::text[])
      )
      INSERT INTO "CheckResult" ("boardKey", key, result, at)
      SELECT DISTINCT ON (key) ${boardKey}, key, text::json, ${new Date()}::timestamptz
      FROM unnest(${keys}::text[], ${texts}::text[]) AS kept (key, text)
      ON CONFLICT ("boardKey", key) DO UPDATE SET (result, at) = (excluded.result, excluded.at)`;
  }
}
