import { Injectable } from '@nestjs/common';
import { Database } from '../../infra/database/database.js';
import { Unreachable } from '../../infra/team/calls.js';
import { SYSTEM } from '../../protocol/actor.js';
import { followBase } from '../../protocol/commands/wake.command.js';
import { Refusal, unavailable } from '../../protocol/refusal.js';
import { partsOf, type RepositoryKey } from '../../protocol/repository.js';
import { BoardsService } from '../boards/boards.service.js';
import { CardDoor } from '../cards/card.door.js';
import { progressOf } from '../cards/card.store.js';
import { CardWorkers } from '../cards/card.workers.js';
import { Workplaces } from '../cards/workplaces.js';

/** Wakes the cards that wait for a base that is red, or has no checks. */
@Injectable()
export class BaseFollower {
  private readonly catchUp;

  constructor(
    private readonly db: Database,
    private readonly boards: BoardsService,
    private readonly door: CardDoor,
    workplaces: Workplaces,
    workers: CardWorkers,
  ) {
    this.catchUp = workers.define('catch up', (id) =>
      workplaces.occupy(id, async () => {
        await door.submit(SYSTEM, id, followBase(await workplaces.catchUp(id)));
      }),
    );
  }

  /** Only those whose base has moved, unless the board's own checks have changed. */
  async follow(key: RepositoryKey, { checksChanged = false } = {}): Promise<void> {
    const base = await (await this.boards.of(partsOf(key))).repository.mirror.recentBase();
    const where = { ...partsOf(key), waitsFor: 'base' };
    const rows = await this.db.card.findMany({ where, select: { id: true, progress: true }, orderBy: { rank: 'asc' } });
    for (const row of rows) {
      const hasMoved = progressOf(row).attention?.commit !== base;
      if (!hasMoved && !checksChanged) continue;
      const missed = await this.catchUp(row.id).catch((error: unknown) => {
        if (error instanceof Unreachable) return unavailable(error.message);
        throw error;
      });
      // A base that has moved is looked at again, once the card has a worker that answers. New checks are told only once.
      if (missed instanceof Refusal && !hasMoved) await this.door.submit(SYSTEM, row.id, followBase(true));
    }
  }
}
