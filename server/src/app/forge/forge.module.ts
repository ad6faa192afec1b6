import { Module } from '@nestjs/common';
import { BoardsModule } from '../boards/boards.module.js';
import { CardsModule } from '../cards/cards.module.js';
import { ConnectionRouter } from './connection.router.js';
import { ConnectionService } from './connection.service.js';
import { ConnectionViews } from './connection.views.js';
import { Connections } from './connections.js';
import { ForgeHealth } from './forge.health.js';
import { IssueCloser } from './import.closer.js';
import { IssueImporter } from './importer.js';

@Module({
  imports: [BoardsModule, CardsModule],
  providers: [
    ConnectionRouter,
    ConnectionService,
    ConnectionViews,
    Connections,
    ForgeHealth,
    IssueCloser,
    IssueImporter,
  ],
  exports: [ConnectionService, ConnectionViews, Connections, ForgeHealth, IssueCloser, IssueImporter],
})
export class ForgeModule {}
