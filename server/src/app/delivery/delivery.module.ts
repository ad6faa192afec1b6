import { Module } from '@nestjs/common';
import { BoardsModule } from '../boards/boards.module.js';
import { CardsModule } from '../cards/cards.module.js';
import { ChecksModule } from '../checks/checks.module.js';
import { ForgeModule } from '../forge/forge.module.js';
import { CombinationChecker } from './combination.checker.js';
import { EarlierLanding } from './earlier-landing.js';
import { Lander } from './lander.js';
import { MergeQueue } from './merge-queue.js';
import { PullRequestOutlet } from './pull-request.outlet.js';
import { PushOutlet } from './push.outlet.js';
import { QueueReader } from './queue.reader.js';

@Module({
  imports: [BoardsModule, CardsModule, ChecksModule, ForgeModule],
  providers: [CombinationChecker, EarlierLanding, Lander, MergeQueue, PullRequestOutlet, PushOutlet, QueueReader],
  exports: [MergeQueue, QueueReader],
})
export class DeliveryModule {}
