import { Args, Mutation, Query, Resolver } from '@nestjs/graphql';
import { Counter } from '../../app/insights/counter.js';
import { Dashboard } from '../../app/insights/dashboard.js';
import type { Actor } from '../../protocol/actor.js';
import type { Refusal } from '../../protocol/refusal.js';
import { Caller } from './caller.js';
import {
  CardsBehind,
  DashboardArgs,
  DashboardCardsArgs,
  DashboardType,
  HotSpotList,
  Recount,
} from './dashboard.types.js';
import { orRefusal, orThrow } from './refusal.type.js';

const RecountResult = orRefusal('RecountResult', Recount);

@Resolver()
export class DashboardResolver {
  constructor(
    private readonly reader: Dashboard,
    private readonly counter: Counter,
  ) {}

  @Query(() => DashboardType)
  async dashboard(@Caller() actor: Actor, @Args() asked: DashboardArgs): Promise<DashboardType> {
    return orThrow(await this.reader.figures(actor, asked));
  }

  @Query(() => HotSpotList, { description: 'Apart from `dashboard`, because it reads the repository.' })
  async budgetHotSpots(@Caller() actor: Actor, @Args() asked: DashboardArgs): Promise<HotSpotList> {
    return orThrow(await this.reader.budgets(actor, asked));
  }

  @Query(() => CardsBehind, { description: 'The cards behind a figure. Those that weigh most on it come first.' })
  async dashboardCards(@Caller() actor: Actor, @Args() asked: DashboardCardsArgs): Promise<CardsBehind> {
    return orThrow(await this.reader.cards(actor, asked));
  }

  @Mutation(() => RecountResult, { description: "Counts the board's figures again from its history." })
  recountDashboard(@Caller() actor: Actor, @Args('boardId') boardId: string): Promise<Recount | Refusal> {
    return this.counter.recount(actor, boardId);
  }
}
