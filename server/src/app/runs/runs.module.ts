import { Module } from '@nestjs/common';
import { BoardsModule } from '../boards/boards.module.js';
import { CardsModule } from '../cards/cards.module.js';
import { ChecksModule } from '../checks/checks.module.js';
import { DeliveryModule } from '../delivery/delivery.module.js';
import { ForgeModule } from '../forge/forge.module.js';
import { GraphModule } from '../graph/graph.module.js';
import { InsightsModule } from '../insights/insights.module.js';
import { PermissionsModule } from '../permissions/permissions.module.js';
import { PreviewsModule } from '../previews/previews.module.js';
import { ReceiptsModule } from '../receipts/receipts.module.js';
import { RetentionModule } from '../retention/retention.module.js';
import { WebhooksModule } from '../webhooks/webhooks.module.js';
import { WorkflowsModule } from '../workflows/workflows.module.js';
import { WorktreesModule } from '../worktrees/worktrees.module.js';
import { AgentPauses } from './agent-pauses.js';
import { Dispatcher } from './dispatcher.js';
import { Drain } from './drain.js';
import { JobRouter } from './job.router.js';
import { Leader } from './leader.js';
import { Leases } from './lease.js';
import { Ledger } from './ledger.js';
import { Orphans } from './orphans.js';
import { Reconciler } from './reconciler.js';
import { RunDriver } from './run.driver.js';
import { RunQueue } from './run.queue.js';
import { Runner } from './runner.js';
import { SessionOpener } from './session.opener.js';
import { Transcripts } from './transcripts.js';
import { WorkerAdmin } from './worker.admin.js';
import { Worker } from './worker.js';
import { WorkerWaits } from './worker.waits.js';

@Module({
  imports: [
    BoardsModule,
    CardsModule,
    ChecksModule,
    DeliveryModule,
    ForgeModule,
    GraphModule,
    InsightsModule,
    PermissionsModule,
    PreviewsModule,
    WebhooksModule,
    ReceiptsModule,
    RetentionModule,
    WorkflowsModule,
    WorktreesModule,
  ],
  providers: [
    AgentPauses,
    Dispatcher,
    Drain,
    JobRouter,
    Leader,
    Leases,
    Ledger,
    Orphans,
    Reconciler,
    RunDriver,
    RunQueue,
    Runner,
    SessionOpener,
    Transcripts,
    Worker,
    WorkerAdmin,
    WorkerWaits,
  ],
  exports: [AgentPauses, Ledger, RunQueue, Transcripts, Worker, WorkerAdmin],
})
export class RunsModule {}
