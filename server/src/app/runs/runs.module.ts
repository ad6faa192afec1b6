import { Module } from '@nestjs/common';
import { BoardsModule } from '../boards/boards.module.js';
import { CardsModule } from '../cards/cards.module.js';
import { ChecksModule } from '../checks/checks.module.js';
import { PermissionsModule } from '../permissions/permissions.module.js';
import { AgentLauncher } from './agent.launcher.js';
import { Dispatcher } from './dispatcher.js';
import { Reconciler } from './reconciler.js';
import { RunDriver } from './run.driver.js';
import { Transcripts } from './transcripts.js';
import { Worker } from './worker.js';

@Module({
  imports: [BoardsModule, CardsModule, ChecksModule, PermissionsModule],
  providers: [AgentLauncher, Dispatcher, Reconciler, RunDriver, Transcripts, Worker],
  exports: [Transcripts, Worker],
})
export class RunsModule {}
