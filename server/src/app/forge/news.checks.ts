import { Injectable } from '@nestjs/common';
import { isEqual, sortBy } from 'es-toolkit';
import { Database } from '../../infra/database/database.js';
import { ForgeError, type Forge, type ForgeCheck } from '../../infra/forges/forge.js';
import { KeyedMutex } from '../../infra/keyed-mutex.js';
import { GATES_STATUS } from '../../protocol/delivery.js';
import { FAILURES_QUOTED, type KeptCheck } from '../../protocol/forge-checks.js';
import { partsOf, type RepositoryKey } from '../../protocol/repository.js';
import { clip, inert, tail } from '../../protocol/text.js';
import { BoardsService } from '../boards/boards.service.js';
import { Policies } from '../boards/policies.js';
import { CiService } from '../checks/ci.service.js';
import type { Connection } from './connections.js';

const LOG_LENGTH = 4000;

export interface KeptChecks {
  checks: KeptCheck[];
  /** When they last differed from the reading before. */
  changedAt: Date | null;
}

/** Keeps a forge's checks by commit, where the `ci` gate reads them. */
@Injectable()
export class ForgeChecks {
  /** A reading that began earlier must not be stored later. */
  private readonly commits = new KeyedMutex();

  constructor(
    private readonly db: Database,
    private readonly boards: BoardsService,
    private readonly policies: Policies,
    private readonly ci: CiService,
  ) {}

  async kept(repositoryKey: RepositoryKey, commit: string): Promise<KeptChecks> {
    const row = await this.db.forgeChecks.findUnique({ where: { repositoryKey_commit: { repositoryKey, commit } } });
    return { checks: (row?.checks ?? []) as unknown as KeptCheck[], changedAt: row?.changedAt ?? null };
  }

  /** Asks the forge, and wakes the moves that wait for what has changed. */
  read({ repositoryKey, forge }: Connection, commit: string): Promise<{ checks: KeptCheck[]; haveChanged: boolean }> {
    return this.commits.run(`${repositoryKey}/${commit}`, async () => {
      const [{ checks: before }, found] = await Promise.all([
        this.kept(repositoryKey, commit),
        checksOn(forge, commit),
      ]);
      const checks = await this.toKeep(repositoryKey, forge, found, before);
      if (isEqual(checks, before)) return { checks, haveChanged: false };

      const data = { checks: checks.map((check) => ({ ...check })), changedAt: new Date() };
      const where = { repositoryKey_commit: { repositoryKey, commit } };
      await this.db.forgeChecks.upsert({ where, create: { repositoryKey, commit, ...data }, update: data });
      await this.ci.wake(repositoryKey, commit);
      return { checks, haveChanged: true };
    });
  }

  private async toKeep(repositoryKey: RepositoryKey, forge: Forge, found: ForgeCheck[], before: KeptCheck[]) {
    if (found.length === 0) return before;
    const mask = await this.policies.maskOf(await this.boards.of(partsOf(repositoryKey)));
    // A terminal's commands go first, since one in the middle of a secret would hide it from the mask.
    const clean = (text: string) => mask.text(inert(text)).trim();
    const earlier = new Map(before.map((check) => [check.name, check]));
    const quoted = found.filter(({ state }) => state === 'failed').slice(0, FAILURES_QUOTED);

    return Promise.all(
      found.map(async (check): Promise<KeptCheck> => {
        const { id, state, url } = check;
        const name = clip(clean(check.name), 300);
        const last = earlier.get(name);
        if (last?.id === id && last.state === state) return last;
        const log = quoted.includes(check) ? await logOf(forge, check) : null;
        return {
          ...{ id, name, state, summary: clip(clean(check.summary), 1000) },
          url: url !== null && /^https?:\/\/\S{1,2000}$/.test(url) ? clean(url) : null,
          log: log === null ? null : tail(clean(log), LOG_LENGTH),
          hasFailed: state === 'failed' || last?.hasFailed === true,
        };
      }),
    );
  }
}

/** How forges say that they have no such commit. That of a move which waits for CI may not have been pushed yet. */
const UNKNOWN_COMMIT = [404, 422];

async function checksOn(forge: Forge, commit: string): Promise<ForgeCheck[]> {
  const checks = await forge.checks(commit).catch(unlessAnswered(UNKNOWN_COMMIT, []));
  return sortBy(
    checks.filter(({ name }) => name !== GATES_STATUS),
    ['name'],
  );
}

/** A log that has expired, or that the credential may not read, is no reason to keep a failure from the card. */
const logOf = (forge: Forge, check: ForgeCheck) => forge.logOf(check).catch(unlessAnswered([403, 404, 410], null));

const unlessAnswered =
  <T>(statuses: number[], instead: T) =>
  (error: unknown): T => {
    if (error instanceof ForgeError && !error.limitedUntil && statuses.includes(error.status ?? 0)) return instead;
    throw error;
  };
