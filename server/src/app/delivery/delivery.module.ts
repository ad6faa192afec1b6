import { Module } from '@nestjs/common';
import { BoardsModule } from '../boards/boards.module.js';
import { CardsModule } from '../cards/cards.module.js';
import { ChecksModule } from '../checks/checks.module.js';
import { Lander } from './lander.js';
import { MergeQueue } from './merge-queue.js';
import { PushOutlet } from './push.outlet.js';
import { QueueReader } from './queue.reader.js';

@Module({
  imports: [BoardsModule, CardsModule, ChecksModule],
  providers: [Lander, MergeQueue, PushOutlet, QueueReader],
  exports: [MergeQueue, QueueReader],
})
export class DeliveryModule {}
