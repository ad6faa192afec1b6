import { Module } from '@nestjs/common';
import { BoardsModule } from '../boards/boards.module.js';
import { CardsModule } from '../cards/cards.module.js';
import { BaseFollower } from './base.follower.js';
import { CheckRunner } from './check.runner.js';
import { CheckStarts } from './check.starts.js';
import { CiService } from './ci.service.js';
import { ProposalsService } from './proposals.service.js';
import { ResultStore } from './result.store.js';
import { Turns } from './turns.js';

@Module({
  imports: [BoardsModule, CardsModule],
  providers: [BaseFollower, CheckRunner, CheckStarts, CiService, ProposalsService, ResultStore, Turns],
  exports: [BaseFollower, CheckRunner, CheckStarts, CiService, ProposalsService, Turns],
})
export class ChecksModule {}
