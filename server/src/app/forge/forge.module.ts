import { Module } from '@nestjs/common';
import { BoardsModule } from '../boards/boards.module.js';
import { ConnectionRouter } from './connection.router.js';
import { ConnectionService } from './connection.service.js';
import { ConnectionViews } from './connection.views.js';
import { Connections } from './connections.js';
import { ForgeHealth } from './forge.health.js';

@Module({
  imports: [BoardsModule],
  providers: [ConnectionRouter, ConnectionService, ConnectionViews, Connections, ForgeHealth],
  exports: [ConnectionService, ConnectionViews, Connections, ForgeHealth],
})
export class ForgeModule {}
