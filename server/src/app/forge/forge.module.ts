import { Module } from '@nestjs/common';
import { BoardsModule } from '../boards/boards.module.js';
import { Connections } from './connections.js';
import { ForgeHealth } from './forge.health.js';

@Module({
  imports: [BoardsModule],
  providers: [Connections, ForgeHealth],
  exports: [Connections, ForgeHealth],
})
export class ForgeModule {}
