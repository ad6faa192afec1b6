import { Injectable } from '@nestjs/common';
import { Database } from '../../infra/database/database.js';
import { Disk } from '../../infra/disk.js';
import type { RepositoryKey } from '../../protocol/repository.js';

const KEPT_MS = 30 * 24 * 60 * 60_000;

/** Results that later checks in a repository may use instead of running again. Losing one costs only time. */
@Injectable()
export class ResultStore {
  constructor(
    private readonly db: Database,
    private readonly disk: Disk,
  ) {}

  /** Those of the keys that have a result from after `since`. */
  async find<Result>(repositoryKey: RepositoryKey, keys: string[], since = 0): Promise<Map<string, Result>> {
    if (keys.length === 0) return new Map();
    const at = { gt: new Date(Math.max(since, Date.now() - KEPT_MS)) };
    const rows = await this.db.checkResult.findMany({ where: { repositoryKey, key: { in: keys }, at } });
    return new Map(rows.map(({ key, result }) => [key, result as Result]));
  }

  async keep(repositoryKey: RepositoryKey, results: [key: string, result: object][]): Promise<void> {
    // A base that failed for lack of room would otherwise be remembered as red.
    if (results.length === 0 || this.disk.look()) return;
    const keys = results.map(([key]) => key);
    const texts = results.map(([, result]) => JSON.stringify(result));
    await this.db.$executeRaw`
      WITH expired AS (
        DELETE FROM "CheckResult"
        WHERE "repositoryKey" = ${repositoryKey} AND at < ${new Date(Date.now() - KEPT_MS)} AND key <> ALL(${keys}::text[])
      )
      INSERT INTO "CheckResult" ("repositoryKey", key, result, at)
      SELECT DISTINCT ON (key) ${repositoryKey}, key, text::json, ${new Date()}::timestamptz
      FROM unnest(${keys}::text[], ${texts}::text[]) AS kept (key, text)
      ON CONFLICT ("repositoryKey", key) DO UPDATE SET (result, at) = (excluded.result, excluded.at)`;
  }
}
