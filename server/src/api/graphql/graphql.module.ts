import { Module } from '@nestjs/common';
import { GraphQLModule } from '@nestjs/graphql';
import { MercuriusDriver, type MercuriusDriverConfig } from '@nestjs/mercurius';
import type { FastifyRequest } from 'fastify';
import { AccountsModule } from '../../app/accounts/accounts.module.js';
import { AgentsModule } from '../../app/agents/agents.module.js';
import { BoardsModule } from '../../app/boards/boards.module.js';
import { CardsModule } from '../../app/cards/cards.module.js';
import { ChecksModule } from '../../app/checks/checks.module.js';
import { InboxModule } from '../../app/inbox/inbox.module.js';
import { PermissionsModule } from '../../app/permissions/permissions.module.js';
import { RunsModule } from '../../app/runs/runs.module.js';
import { WorktreesModule } from '../../app/worktrees/worktrees.module.js';
import { Gatekeeper } from '../http/gatekeeper.js';
import { HttpModule } from '../http/http.module.js';
import { AccountsResolver } from './accounts.resolver.js';
import { AgentsResolver } from './agents.resolver.js';
import { BoardsResolver, LanesResolver } from './boards.resolver.js';
import { CardMutationsResolver } from './card-mutations.resolver.js';
import { CardQueriesResolver } from './card-queries.resolver.js';
import { InboxResolver } from './inbox.resolver.js';
import { PermissionsResolver } from './permissions.resolver.js';
import { ProposalsResolver } from './proposals.resolver.js';
import { RunsResolver } from './runs.resolver.js';
import { WorktreesResolver } from './worktrees.resolver.js';

interface ConnectionParams {
  authorization?: unknown;
  Authorization?: unknown;
}

function driverConfig(gatekeeper: Gatekeeper): Omit<MercuriusDriverConfig, 'driver'> {
  return {
    autoSchemaFile: true,
    sortSchema: true,
    context: ({ actor }: FastifyRequest) => ({ actor }),
    subscription: {
      context: (_, { actor }: FastifyRequest) => ({ actor }),
      async onConnect({ payload }: { payload?: ConnectionParams | null }) {
        const authorization = payload?.authorization ?? payload?.Authorization;
        if (typeof authorization !== 'string') return true;
        const actor = await gatekeeper.bearer(authorization);
        return actor ? { actor } : false;
      },
    },
  };
}

@Module({
  imports: [
    AccountsModule,
    AgentsModule,
    BoardsModule,
    CardsModule,
    ChecksModule,
    InboxModule,
    PermissionsModule,
    RunsModule,
    WorktreesModule,
    GraphQLModule.forRootAsync<MercuriusDriverConfig>({
      driver: MercuriusDriver,
      imports: [HttpModule],
      inject: [Gatekeeper],
      useFactory: driverConfig,
    }),
  ],
  providers: [
    AccountsResolver,
    AgentsResolver,
    BoardsResolver,
    LanesResolver,
    CardQueriesResolver,
    CardMutationsResolver,
    InboxResolver,
    PermissionsResolver,
    ProposalsResolver,
    RunsResolver,
    WorktreesResolver,
  ],
})
export class GraphqlModule {}
