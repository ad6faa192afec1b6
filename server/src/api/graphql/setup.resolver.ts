import { Args, Field, Float, Mutation, ObjectType, Query, Resolver } from '@nestjs/graphql';
import { Doctor } from '../../app/agents/doctor.js';
import { BoardFacts } from '../../app/setup/board.facts.js';
import { RepositoryFinder } from '../../app/setup/repository.finder.js';
import { Sample } from '../../app/setup/sample.js';
import type { Actor } from '../../protocol/actor.js';
import { Refusal } from '../../protocol/refusal.js';
import { Finding } from './agents.resolver.js';
import { BoardResult, boardResultOf, type Board } from './board.types.js';
import { Caller } from './caller.js';
import { OptionalText } from './fields.js';
import { CheckStep } from './proposals.resolver.js';
import { orThrow } from './refusal.type.js';

@ObjectType({ description: 'What to give createBoard, for one repository.' })
class BoardDraft {
  @Field() repo!: string;
  @Field({ description: 'One that is free.' }) key!: string;
  @OptionalText('Null for a URL, which is not asked.') base!: string | null;
  @Field(() => [String], { description: 'The base, and then the latest, up to 100.' }) branches!: string[];
}

@ObjectType()
class Checks {
  @Field(() => [CheckStep]) steps!: CheckStep[];
  @Field({ description: "Whether some of them are kept on the board, and are not the repository's." })
  areKept!: boolean;
  @OptionalText('Why they are not usable, if so.') trouble!: string | null;
}

@ObjectType()
class Cap {
  @Field({ description: 'run, card or day' }) scope!: string;
  @Field({ description: 'usd, tokens or minutes' }) measure!: string;
  @Field(() => Float, { nullable: true, description: 'What an admin has set.' }) set!: number | null;
  @Field(() => [Float], { description: 'Lowest first. Several if specialists differ, and none if there is no cap.' })
  byDefault!: number[];
}

@ObjectType()
class AgentChoice {
  @Field() id!: string;
  @Field() name!: string;
  @Field({ description: 'Whether its command is on the server.' }) found!: boolean;
}

@Resolver()
export class SetupResolver {
  constructor(
    private readonly finder: RepositoryFinder,
    private readonly facts: BoardFacts,
    private readonly sample: Sample,
    private readonly doctor: Doctor,
  ) {}

  @Query(() => [String], { description: 'A few git repositories near where the server was started, with no board.' })
  async nearbyRepositories(@Caller() actor: Actor): Promise<string[]> {
    return orThrow(await this.finder.suggest(actor));
  }

  @Query(() => BoardDraft, {
    description: 'Suggests a key and a base for a new board on this repository. It saves nothing.',
  })
  async boardDraft(@Caller() actor: Actor, @Args('repo') repo: string): Promise<BoardDraft> {
    return orThrow(await this.finder.draft(actor, repo));
  }

  @Query(() => Finding, { description: 'Whether a sandbox starts on the server.' })
  async sandbox(@Caller() actor: Actor): Promise<Finding> {
    return orThrow(await this.doctor.examineSandbox(actor));
  }

  @Query(() => Checks, { description: "The set-up and checks that judge the board's cards now." })
  async checks(@Caller() actor: Actor, @Args('key') key: string): Promise<Checks> {
    return orThrow(await this.facts.checks(actor, key));
  }

  @Query(() => [Cap])
  async budgets(@Caller() actor: Actor, @Args('key') key: string): Promise<Cap[]> {
    return orThrow(await this.facts.caps(actor, key));
  }

  @Query(() => [AgentChoice], { description: "The agents that the board's admin may give it." })
  async agentChoices(@Caller() actor: Actor, @Args('key') key: string): Promise<AgentChoice[]> {
    return orThrow(await this.facts.agentChoices(actor, key));
  }

  @Mutation(() => BoardResult, { description: 'Makes the sample board and its cards, unless they are there.' })
  async startSample(@Caller() actor: Actor): Promise<Board | Refusal> {
    return boardResultOf(await this.sample.start(actor));
  }
}
