import { Args, Int, Mutation, Parent, Query, ResolveField, Resolver } from '@nestjs/graphql';
import { People } from '../../app/accounts/people.js';
import { viewOfBoard } from '../../app/boards/board.js';
import { BoardsService } from '../../app/boards/boards.service.js';
import { Policies } from '../../app/boards/policies.js';
import { BoardJournal } from '../../app/cards/board.journal.js';
import { CardSearch } from '../../app/cards/card.search.js';
import { ConnectionService } from '../../app/forge/connection.service.js';
import { RunQueue } from '../../app/runs/run.queue.js';
import { actorOn, type Actor } from '../../protocol/actor.js';
import { Refusal } from '../../protocol/refusal.js';
import {
  Board,
  BoardResult,
  boardResultOf,
  BoardSettingsArgs,
  CardFilter,
  Lane,
  NewBoardArgs,
  Person,
} from './board.types.js';
import { Caller } from './caller.js';
import { CardPage } from './card.types.js';
import { OptionalArg } from './fields.js';
import { orThrow } from './refusal.type.js';

@Resolver(() => Board)
export class BoardsResolver {
  constructor(
    private readonly service: BoardsService,
    private readonly search: CardSearch,
    private readonly journal: BoardJournal,
    private readonly runQueue: RunQueue,
    private readonly policies: Policies,
    private readonly team: People,
    private readonly forges: ConnectionService,
  ) {}

  @Query(() => [Board], { description: 'The boards that the token covers.' })
  async boards(@Caller() actor: Actor): Promise<Board[]> {
    return (await this.service.list(actor)).map(viewOfBoard);
  }

  @Query(() => Board)
  async board(@Caller() actor: Actor, @Args('key') key: string): Promise<Board> {
    return viewOfBoard(orThrow(await this.service.openNewest(actor, key)));
  }

  @ResolveField(() => String, {
    description: 'Ask for it before `lanes`, and pass it to `cardChanged` as `after` to hear all that they lack.',
  })
  cursor(@Parent() { key }: Board): string {
    return this.journal.cursorOf(key);
  }

  @ResolveField(() => [Lane])
  async lanes(
    @Parent() { key }: Board,
    @OptionalArg('filter', CardFilter) filter?: CardFilter | null,
  ): Promise<Lane[]> {
    return orThrow(await this.search.lanes(await this.service.get(key), filter ?? {}));
  }

  @ResolveField(() => [String], { description: 'Those of the cards in its lanes: at most 200, the most used first.' })
  labels(@Parent() { key }: Board): Promise<string[]> {
    return this.search.labels(key);
  }

  @ResolveField(() => [String], {
    description: 'The ids of the first 200 cards that wait for a run slot, first to start first.',
  })
  queue(@Parent() { key }: Board): Promise<string[]> {
    return this.runQueue.cardsOn(key);
  }

  @ResolveField(() => String, { description: "The caller's role on this board." })
  role(@Caller() actor: Actor, @Parent() { key }: Board): string {
    return actorOn(actor, key).role;
  }

  @ResolveField(() => [Person], { description: 'Those who can be assigned a card, or mentioned on one.' })
  people(@Parent() { key }: Board): Promise<Person[]> {
    return this.team.on(key);
  }

  @Query(() => String, { nullable: true, description: "Why the board's base branch has no usable checks, if so." })
  async checksTrouble(@Caller() actor: Actor, @Args('key') key: string): Promise<string | null> {
    return this.policies.trouble(orThrow(await this.service.openRepository(actor, key)));
  }

  @Mutation(() => BoardResult)
  async createBoard(@Caller() actor: Actor, @Args() input: NewBoardArgs): Promise<Board | Refusal> {
    const made = input.forge
      ? this.forges.copyWith(actor, input.repo, input.forge, (repo, login) =>
          this.service.create(actor, Object.assign(input, { repo }), login),
        )
      : this.service.create(actor, input);
    return boardResultOf(await made);
  }

  @Mutation(() => BoardResult, {
    description: 'For any member. No run starts and no card moves by itself. Live runs finish.',
  })
  async pauseBoard(@Caller() actor: Actor, @Args('key') key: string): Promise<Board | Refusal> {
    return boardResultOf(await this.service.setPaused(actor, key, true));
  }

  @Mutation(() => BoardResult)
  async resumeBoard(@Caller() actor: Actor, @Args('key') key: string): Promise<Board | Refusal> {
    return boardResultOf(await this.service.setPaused(actor, key, false));
  }

  @Mutation(() => BoardResult)
  async configureBoard(@Caller() actor: Actor, @Args() settings: BoardSettingsArgs): Promise<Board | Refusal> {
    return boardResultOf(await this.service.configure(actor, settings.key, settings));
  }
}

@Resolver(() => Lane)
export class LanesResolver {
  constructor(private readonly search: CardSearch) {}

  @ResolveField(() => CardPage, { description: 'Its first cards. Pass nextCursor to the `cards` query for more.' })
  async page(
    @Caller() actor: Actor,
    @Parent() { boardId, id, filter }: Lane,
    @OptionalArg('first', Int, '50 by default, and at most 500.') first?: number | null,
  ): Promise<CardPage> {
    return orThrow(await this.search.search(actor, { boardId, lane: id, filter, first }));
  }
}
