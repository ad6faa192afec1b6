import { Module } from '@nestjs/common';
import { BoardsModule } from '../boards/boards.module.js';
import { CardsModule } from '../cards/cards.module.js';
import { Census } from './census.js';
import { Refitter } from './refitter.js';
import { WorkflowKeeper } from './workflow.keeper.js';
import { WorkflowsService } from './workflows.service.js';

@Module({
  imports: [BoardsModule, CardsModule],
  providers: [Census, Refitter, WorkflowKeeper, WorkflowsService],
  exports: [WorkflowKeeper, WorkflowsService],
})
export class WorkflowsModule {}
