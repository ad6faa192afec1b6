import { Module } from '@nestjs/common';
import { BoardsModule } from '../boards/boards.module.js';
import { CardsModule } from '../cards/cards.module.js';
import { Checkpoints } from './checkpoints.js';
import { Inventory } from './inventory.js';
import { Reclaimer } from './reclaimer.js';
import { RefSweeper } from './ref.sweeper.js';
import { Retention } from './retention.js';
import { Rollbacks } from './rollbacks.js';
import { WorkSaver } from './work.saver.js';

@Module({
  imports: [BoardsModule, CardsModule],
  providers: [Checkpoints, Inventory, Reclaimer, RefSweeper, Retention, Rollbacks, WorkSaver],
  exports: [Checkpoints, RefSweeper, Retention, Rollbacks, WorkSaver],
})
export class WorktreesModule {}
