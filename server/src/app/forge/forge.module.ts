import { Module } from '@nestjs/common';
import { BoardsModule } from '../boards/boards.module.js';
import { ConnectionRouter } from './connection.router.js';
import { Connections } from './connections.js';
import { ForgeHealth } from './forge.health.js';

@Module({
  imports: [BoardsModule],
  providers: [ConnectionRouter, Connections, ForgeHealth],
  exports: [Connections, ForgeHealth],
})
export class ForgeModule {}
