import { Module } from '@nestjs/common';
import { BoardsModule } from '../boards/boards.module.js';
import { CardsModule } from '../cards/cards.module.js';
import { CardLog } from './card.log.js';
import { Fleet } from './fleet.js';
import { Metrics } from './metrics.js';
import { NodeLog } from './node.log.js';
import { Readiness } from './readiness.js';
import { TeamGauges } from './team.gauges.js';

@Module({
  imports: [BoardsModule, CardsModule],
  providers: [CardLog, Fleet, Metrics, NodeLog, Readiness, TeamGauges],
  exports: [Fleet, Metrics, Readiness],
})
export class OperationsModule {}
