import { Module } from '@nestjs/common';
import { AgentsService } from './agents.service.js';
import { BoardsService } from './boards.service.js';
import { Policies } from './policies.js';

@Module({
  providers: [BoardsService, AgentsService, Policies],
  exports: [BoardsService, AgentsService, Policies],
})
export class BoardsModule {}
