import { Module } from '@nestjs/common';
import { BoardsModule } from '../boards/boards.module.js';
import { CardsModule } from '../cards/cards.module.js';
import { Checkpoints } from './checkpoints.js';
import { Inventory } from './inventory.js';
import { Reclaimer } from './reclaimer.js';
import { Retention } from './retention.js';
import { Rollbacks } from './rollbacks.js';

@Module({
  imports: [BoardsModule, CardsModule],
  providers: [Checkpoints, Inventory, Reclaimer, Retention, Rollbacks],
  exports: [Checkpoints, Retention, Rollbacks],
})
export class WorktreesModule {}
