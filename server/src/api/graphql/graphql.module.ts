import { Module } from '@nestjs/common';
import { GraphQLModule } from '@nestjs/graphql';
import { MercuriusDriver, type MercuriusDriverConfig } from '@nestjs/mercurius';
import type { FastifyRequest } from 'fastify';
import { AccountsModule } from '../../app/accounts/accounts.module.js';
import { AdoptionModule } from '../../app/adoption/adoption.module.js';
import { AgentsModule } from '../../app/agents/agents.module.js';
import { BoardsModule } from '../../app/boards/boards.module.js';
import { CardsModule } from '../../app/cards/cards.module.js';
import { ChecksModule } from '../../app/checks/checks.module.js';
import { DeliveryModule } from '../../app/delivery/delivery.module.js';
import { FilesModule } from '../../app/files/files.module.js';
import { ForgeModule } from '../../app/forge/forge.module.js';
import { GraphModule } from '../../app/graph/graph.module.js';
import { InboxModule } from '../../app/inbox/inbox.module.js';
import { LessonsModule } from '../../app/lessons/lessons.module.js';
import { MonitorModule } from '../../app/monitor/monitor.module.js';
import { InsightsModule } from '../../app/insights/insights.module.js';
import { OperationsModule } from '../../app/operations/operations.module.js';
import { PermissionsModule } from '../../app/permissions/permissions.module.js';
import { ReceiptsModule } from '../../app/receipts/receipts.module.js';
import { RepositoriesModule } from '../../app/repositories/repositories.module.js';
import { RetentionModule } from '../../app/retention/retention.module.js';
import { ReviewModule } from '../../app/review/review.module.js';
import { RunsModule } from '../../app/runs/runs.module.js';
import { SessionsModule } from '../../app/sessions/sessions.module.js';
import { SetupModule } from '../../app/setup/setup.module.js';
import { TerminalsModule } from '../../app/terminals/terminals.module.js';
import { WebhooksModule } from '../../app/webhooks/webhooks.module.js';
import { WorkflowsModule } from '../../app/workflows/workflows.module.js';
import { WorktreesModule } from '../../app/worktrees/worktrees.module.js';
import { HttpModule } from '../http/http.module.js';
import { AccountsResolver } from './accounts.resolver.js';
import { AdoptionResolver } from './adoption.resolver.js';
import { AgentsResolver } from './agents.resolver.js';
import { BoardsResolver, LanesResolver } from './boards.resolver.js';
import { CardChangesResolver } from './card-changes.resolver.js';
import { CardMutationsResolver } from './card-mutations.resolver.js';
import { CardQueriesResolver } from './card-queries.resolver.js';
import { AttentionResolver, InboxResolver } from './inbox.resolver.js';
import { DashboardResolver } from './dashboard.resolver.js';
import { DeliveryResolver } from './delivery.resolver.js';
import { DraftsResolver } from './drafts.resolver.js';
import { FilesResolver } from './files.resolver.js';
import { FleetResolver } from './fleet.resolver.js';
import { ForgeResolver } from './forge.resolver.js';
import { GraphResolver } from './graph.resolver.js';
import { IssuesResolver } from './issues.resolver.js';
import { LessonsResolver } from './lessons.resolver.js';
import { PARSING, refuseExcess } from './limits.js';
import { ModelResolver } from './model.resolver.js';
import { MonitorResolver } from './monitor.resolver.js';
import { NewsResolver } from './news.resolver.js';
import { OwnAccountResolver } from './own-account.resolver.js';
import { PermissionsResolver } from './permissions.resolver.js';
import { PlansResolver } from './plans.resolver.js';
import { PreviewResolver } from './preview.resolver.js';
import { ProposalsResolver } from './proposals.resolver.js';
import { ReceiptsResolver } from './receipts.resolver.js';
import { RepositoriesResolver } from './repositories.resolver.js';
import { RetentionResolver } from './retention.resolver.js';
import { ReviewResolver } from './review.resolver.js';
import { RunsResolver } from './runs.resolver.js';
import { SessionsResolver } from './sessions.resolver.js';
import { SocketEndpoint } from './socket.endpoint.js';
import { SocketVigil } from './socket.vigil.js';
import { TeamResolver } from './team.resolver.js';
import { TerminalAgentsResolver } from './terminal-agents.resolver.js';
import { TerminalAccessResolver } from './terminal-access.resolver.js';
import { TerminalsResolver } from './terminals.resolver.js';
import { SetupResolver } from './setup.resolver.js';
import { WebhooksResolver } from './webhooks.resolver.js';
import { KandevResolver } from './kandev.resolver.js';
import { WorkersResolver } from './workers.resolver.js';
import { WorkflowsResolver } from './workflows.resolver.js';
import { WorktreesResolver } from './worktrees.resolver.js';

const DRIVER: MercuriusDriverConfig = {
  driver: MercuriusDriver,
  autoSchemaFile: true,
  sortSchema: true,
  // Nest would try the schema with an introspection at every start. A test does that.
  buildSchemaOptions: { skipCheck: true },
  context: (request: FastifyRequest) => ({ actor: request.actor, request }),
  graphql: { parseOptions: PARSING },
  // Mercurius remembers the queries that it has validated, so a known one is not weighed again.
  hooks: { preValidation: refuseExcess },
};

@Module({
  imports: [
    AccountsModule,
    AdoptionModule,
    AgentsModule,
    BoardsModule,
    CardsModule,
    ChecksModule,
    DeliveryModule,
    FilesModule,
    ForgeModule,
    GraphModule,
    InboxModule,
    LessonsModule,
    MonitorModule,
    InsightsModule,
    OperationsModule,
    PermissionsModule,
    ReceiptsModule,
    RepositoriesModule,
    RetentionModule,
    ReviewModule,
    RunsModule,
    SessionsModule,
    SetupModule,
    TerminalsModule,
    WebhooksModule,
    WorkflowsModule,
    WorktreesModule,
    HttpModule,
    GraphQLModule.forRoot(DRIVER),
  ],
  providers: [
    AccountsResolver,
    AdoptionResolver,
    AgentsResolver,
    BoardsResolver,
    LanesResolver,
    CardQueriesResolver,
    CardChangesResolver,
    CardMutationsResolver,
    DashboardResolver,
    DeliveryResolver,
    DraftsResolver,
    FilesResolver,
    FleetResolver,
    ForgeResolver,
    GraphResolver,
    InboxResolver,
    AttentionResolver,
    IssuesResolver,
    LessonsResolver,
    ModelResolver,
    MonitorResolver,
    NewsResolver,
    OwnAccountResolver,
    PermissionsResolver,
    PlansResolver,
    PreviewResolver,
    ProposalsResolver,
    ReceiptsResolver,
    RepositoriesResolver,
    RetentionResolver,
    ReviewResolver,
    RunsResolver,
    SessionsResolver,
    SocketEndpoint,
    SocketVigil,
    TeamResolver,
    TerminalAccessResolver,
    TerminalAgentsResolver,
    TerminalsResolver,
    SetupResolver,
    WebhooksResolver,
    KandevResolver,
    WorkersResolver,
    WorkflowsResolver,
    WorktreesResolver,
  ],
})
export class GraphqlModule {}
