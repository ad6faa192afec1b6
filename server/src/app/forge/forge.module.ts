import { Module } from '@nestjs/common';
import { BoardsModule } from '../boards/boards.module.js';
import { CardsModule } from '../cards/cards.module.js';
import { ChecksModule } from '../checks/checks.module.js';
import { ConnectionRouter } from './connection.router.js';
import { ConnectionService } from './connection.service.js';
import { ConnectionViews } from './connection.views.js';
import { Connections } from './connections.js';
import { ForgeHealth } from './forge.health.js';
import { IssueCloser } from './import.closer.js';
import { IssueImporter } from './importer.js';
import { RequestBranch } from './news.branch.js';
import { ForgeChecks } from './news.checks.js';
import { ForgeNews } from './news.js';
import { NewsReader } from './news.reader.js';
import { ForgeRemarks } from './news.remarks.js';
import { PollRound } from './poll.round.js';
import { ForgePoller } from './poller.js';
import { RequestWriter } from './publish.writer.js';
import { Publisher } from './publisher.js';
import { WebhookReceiver } from './webhook.receiver.js';

@Module({
  imports: [BoardsModule, CardsModule, ChecksModule],
  providers: [
    ConnectionRouter,
    ConnectionService,
    ConnectionViews,
    Connections,
    ForgeHealth,
    IssueCloser,
    IssueImporter,
    ForgeChecks,
    ForgeNews,
    ForgePoller,
    ForgeRemarks,
    NewsReader,
    PollRound,
    Publisher,
    RequestBranch,
    RequestWriter,
    WebhookReceiver,
  ],
  exports: [
    ConnectionService,
    ConnectionViews,
    Connections,
    ForgeHealth,
    ForgeChecks,
    ForgeNews,
    ForgeRemarks,
    ForgePoller,
    IssueCloser,
    IssueImporter,
    NewsReader,
    Publisher,
    RequestBranch,
  ],
})
export class ForgeModule {}
