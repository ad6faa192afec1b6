import { setTimeout as delay } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { Chore } from '../../infra/chore.js';
import { Shutdown } from '../../infra/config/shutdown.js';
import { Database } from '../../infra/database/database.js';
import { faultLog } from '../../infra/fault-log.js';
import { log } from '../../infra/log.js';
import { counter } from '../../infra/metrics.js';
import { SYSTEM } from '../../protocol/actor.js';
import { REMOVABLE, type Removable } from '../../protocol/settings/retention.js';
import { DAY_MS } from '../../protocol/settings/worktrees.js';
import { BoardsService } from '../boards/boards.service.js';
import { Remover } from './remover.js';

const SWEEP_EVERY_MS = 60 * 60_000;
const BATCH = 100;
const REST_MS = 250;

/** One cause, such as a source that is down, can fail every card. The next sweep tries again. */
const MAX_FAULTS = 10;

const REMOVED = counter('retention_removed', 'Transcripts, artifacts and checkpoints that went.', ['board', 'kind']);

/** Finds the landed cards that have outlived their board's retention settings. */
@Injectable()
export class Pruner {
  private readonly chore = new Chore(
    () => this.sweepBoards().catch(this.shutdown.faultLog('retention')),
    SWEEP_EVERY_MS,
  );

  constructor(
    private readonly db: Database,
    private readonly boards: BoardsService,
    private readonly remover: Remover,
    private readonly shutdown: Shutdown,
  ) {
    boards.onChange(() => this.chore.dueIn(0));
  }

  /** Starts a sweep if one is due. Nothing need wait for it, since it may be cut off at any step. */
  sweep(): void {
    this.chore.startIfDue();
  }

  private async sweepBoards(): Promise<void> {
    for (const { key } of await this.boards.list(SYSTEM)) for (const kind of REMOVABLE) await this.prune(key, kind);
  }

  private async prune(board: string, kind: Removable): Promise<void> {
    let [count, faults] = [0, 0];
    for await (const card of this.due(board, kind)) {
      try {
        count += await this.remover.remove(card, kind);
      } catch (error) {
        this.shutdown.signal.throwIfAborted();
        faultLog('retention', { card, kind })(error);
        if (++faults === MAX_FAULTS) break;
      }
    }
    if (count === 0) return;
    REMOVED.inc({ board, kind }, count);
    log('info', 'retention', `Removed ${kind}: ${count}.`, { board, event: 'removed', kind, count });
  }

  /** The setting is read for each card, so that an admin who mistyped it can stop the sweep. */
  private async *due(boardKey: string, kind: Removable): AsyncGenerator<string> {
    const daysOf = async () => (await this.boards.get(boardKey)).settings.retention?.[`${kind}_days`];
    const days = await daysOf();
    if (days === undefined) return;
    for (let after = ''; ;) {
      // A landed card's `since` is when it landed.
      const batch = await this.db.$queryRaw<{ id: string }[]>`
        SELECT "cardId" AS id FROM "Delivery" delivery JOIN "Receipt" USING ("cardId")
        WHERE state = 'landed' AND "boardKey" = ${boardKey} AND since <= ${new Date(Date.now() - days * DAY_MS)}
          AND "cardId" > ${after}
          AND NOT EXISTS (SELECT FROM "Removal" WHERE "cardId" = delivery."cardId" AND kind = ${kind})
        ORDER BY "cardId" LIMIT ${BATCH}`;
      for (const { id } of batch) {
        this.shutdown.signal.throwIfAborted();
        if ((await daysOf()) !== days) return;
        yield (after = id);
      }
      if (batch.length < BATCH) return;
      await delay(REST_MS, undefined, { signal: this.shutdown.signal });
    }
  }
}
