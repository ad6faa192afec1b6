import { Injectable } from '@nestjs/common';
import { Config } from '../../infra/config/config.js';
import { Database } from '../../infra/database/database.js';
import { Worktree } from '../../infra/git/worktree.js';
import type { Progress } from '../../protocol/card.js';
import { hasLeft } from '../../protocol/commands/worker.command.js';
import { denyBusy } from '../../protocol/commands/worktree.command.js';
import { repositoryKeyOf, type RepositoryKey } from '../../protocol/repository.js';
import { retentionMs } from '../../protocol/settings/worktrees.js';
import type { Board } from '../boards/board.js';
import { progressOf } from '../cards/card.store.js';

/** A worktree on disk, with what retention must know of its card. */
export interface Holding {
  worktree: Worktree;
  /** Where the worktree is. The card may have gone to another repository, and left it behind. */
  repositoryKey: RepositoryKey;
  lane: string;
  version: number;
  standIn: Progress['standIn'];
  isFinished: boolean;
  /** Null while the card has a run, a claim or a pending move here. One that has left this worker is due at once. */
  idle: { since: Date; until: Date } | null;
}

interface Row {
  id: string;
  lane: string;
  version: number;
  archived: boolean;
  progress: object;
  lastEventAt: Date;
}

@Injectable()
export class Inventory {
  constructor(
    private readonly db: Database,
    private readonly config: Config,
  ) {}

  /** It starts from the folders, so its cost follows the number of worktrees and not that of cards. */
  async of({ key, repositoryKey, repository, workflow, settings }: Board): Promise<Holding[]> {
    const ids = await Worktree.cardIdsIn(repository);
    if (ids.length === 0) return [];
    const rows = await this.db.$queryRaw<Row[]>`
      SELECT id, lane, version, archived, progress,
        (SELECT at FROM "Event" WHERE "cardId" = "Card".id ORDER BY "Event".id DESC LIMIT 1) AS "lastEventAt"
      FROM "Card" WHERE id = ANY(${ids}::text[]) AND "boardKey" = ${key} ORDER BY number`;
    return rows.map((row) => {
      const { id, lane, version, archived, lastEventAt: since } = row;
      const progress = progressOf(row);
      const isFinished = workflow.isLast(workflow.lane(lane));
      const isStray = hasLeft(progress, this.config.nodeId);
      const until = new Date(since.getTime() + (archived || isStray ? 0 : retentionMs(settings.worktrees, isFinished)));
      const idle = !isStray && denyBusy({ id, ...progress }) ? null : { since, until };
      const standIn = repositoryKeyOf({ boardKey: key, ...progress }) === repositoryKey ? progress.standIn : undefined;
      return { worktree: new Worktree(repository, id), repositoryKey, lane, version, standIn, isFinished, idle };
    });
  }
}
