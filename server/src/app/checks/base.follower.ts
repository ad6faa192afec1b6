import { Injectable } from '@nestjs/common';
import { Database } from '../../infra/database/database.js';
import { SYSTEM } from '../../protocol/actor.js';
import { followBase } from '../../protocol/commands/wake.command.js';
import { partsOf, type RepositoryKey } from '../../protocol/repository.js';
import { BoardsService } from '../boards/boards.service.js';
import { CardDoor } from '../cards/card.door.js';
import { progressOf } from '../cards/card.store.js';
import { Workplaces } from '../cards/workplaces.js';

/** Wakes the cards that wait for a base that is red, or has no checks. */
@Injectable()
export class BaseFollower {
  constructor(
    private readonly db: Database,
    private readonly boards: BoardsService,
    private readonly door: CardDoor,
    private readonly workplaces: Workplaces,
  ) {}

  /** Only those whose base has moved, unless the board's own checks have changed. */
  async follow(key: RepositoryKey, { checksChanged = false } = {}): Promise<void> {
    const base = await (await this.boards.of(partsOf(key))).repository.mirror.recentBase();
    const where = { ...partsOf(key), waitsFor: 'base' };
    const rows = await this.db.card.findMany({ where, select: { id: true, progress: true }, orderBy: { rank: 'asc' } });
    for (const { id } of rows.filter((row) => checksChanged || progressOf(row).attention?.commit !== base)) {
      await this.workplaces.occupy(id, async () => {
        await this.door.submit(SYSTEM, id, followBase(await this.workplaces.catchUp(id)));
      });
    }
  }
}
