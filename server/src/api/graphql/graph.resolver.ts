import { Args, Field, Int, Mutation, ObjectType, Query, Resolver } from '@nestjs/graphql';
import { CardsService } from '../../app/cards/cards.service.js';
import { GraphReader } from '../../app/graph/graph.reader.js';
import { Splits } from '../../app/graph/splits.js';
import type { Actor } from '../../protocol/actor.js';
import type { Refusal } from '../../protocol/refusal.js';
import { Caller } from './caller.js';
import { CardResult } from './card-mutations.resolver.js';
import { CardSourceArgs, type Card } from './card.types.js';
import { OptionalArg, OptionalText } from './fields.js';
import { orThrow } from './refusal.type.js';

@ObjectType()
class GraphNode {
  @Field({ description: "A card's id, or the key of one that is only proposed." }) id!: string;
  @Field() title!: string;
  @OptionalText('Null for a card that does not exist, or not yet.') lane!: string | null;
  @OptionalText('Null on a board with one repository.') repository!: string | null;
  @Field({
    description: 'idle, working, waiting, asks, ready, landed, unproven, failed, held, lost, proposed or retiring',
  })
  state!: string;
  @OptionalText("What is happening to it, or a proposed card's description.") note!: string | null;
  @Field(() => [String]) dependsOn!: string[];
  @Field({ description: "It is none of the goal's own cards." }) isOutside!: boolean;
}

@ObjectType({ description: 'What a card that spans repositories does in one of them. It is a card itself.' })
class CardPart {
  @Field() id!: string;
  @Field() repository!: string;
  @Field() branch!: string;
  @Field() base!: string;
}

@ObjectType({ description: "An agent's split, which waits for a person." })
class SplitProposal {
  @Field(() => Int) id!: number;
  @Field() by!: string;
}

@ObjectType({ description: "A goal's sub-cards, or what any other card depends on and what depends on it." })
class CardGraph {
  @Field() cardId!: string;
  @OptionalText('The goal that it is a sub-card of.') parent!: string | null;
  @Field() isGoal!: boolean;
  @Field(() => [String]) dependsOn!: string[];
  @Field(() => [GraphNode], { description: 'At most 100, each after those that it depends on.' }) nodes!: GraphNode[];
  @Field(() => [CardPart], { description: 'For a card that spans repositories, and for each part of one.' })
  parts!: CardPart[];
  @Field() hasMore!: boolean;
  @Field(() => SplitProposal, { nullable: true }) proposal!: SplitProposal | null;
  @OptionalText('Why the proposal, or `yaml`, would be refused. `nodes` then leaves it out.') problem!: string | null;
  @Field({ description: 'YAML to edit: the proposal, or a start on a split or a new plan.' }) draft!: string;
  @Field() canSplit!: boolean;
  @Field() canAskForPlan!: boolean;
  @Field() canLand!: boolean;
  @OptionalText('Who has asked for its work to land as it becomes ready.') landsFor!: string | null;
}

const LAND = 'Land each sub-card as soon as it is Done.';
const PROPOSAL = 'Refuse if another proposal has taken its place.';

@Resolver()
export class GraphResolver {
  constructor(
    private readonly reader: GraphReader,
    private readonly splits: Splits,
    private readonly cards: CardsService,
  ) {}

  @Query(() => CardGraph)
  async cardGraph(
    @Caller() actor: Actor,
    @Args('cardId') cardId: string,
    @OptionalArg('yaml', String, 'Show it as it would be after this split.') yaml?: string | null,
  ): Promise<CardGraph> {
    return orThrow(await this.reader.read(actor, cardId, yaml));
  }

  @Mutation(() => CardResult, { description: 'A card that is past the dependencies gate goes back to wait.' })
  changeDependencies(
    @Caller() actor: Actor,
    @Args('cardId') cardId: string,
    @OptionalArg('add', [String]) add?: string[] | null,
    @OptionalArg('remove', [String]) remove?: string[] | null,
  ): Promise<Card | Refusal> {
    return this.cards.changeDependencies(actor, cardId, { add, remove });
  }

  @Mutation(() => CardResult, {
    description: "Takes cards, drop and together. A person's is made at once, and an agent's proposed.",
  })
  splitCard(
    @Caller() actor: Actor,
    @Args('cardId') cardId: string,
    @Args() source: CardSourceArgs,
    @OptionalArg('land', Boolean, LAND) land?: boolean | null,
  ): Promise<Card | Refusal> {
    return this.splits.split(actor, cardId, source, land);
  }

  @Mutation(() => CardResult, { description: 'Makes the proposed sub-cards, or those of `yaml` or `fields` instead.' })
  confirmSplit(
    @Caller() actor: Actor,
    @Args('cardId') cardId: string,
    @Args() edited: CardSourceArgs,
    @OptionalArg('proposalId', Int, PROPOSAL) proposalId?: number | null,
    @OptionalArg('land', Boolean, LAND) land?: boolean | null,
  ): Promise<Card | Refusal> {
    return this.splits.confirm(actor, cardId, { edited, proposalId, land });
  }

  @Mutation(() => CardResult)
  rejectSplit(
    @Caller() actor: Actor,
    @Args('cardId') cardId: string,
    @Args('note') note: string,
    @OptionalArg('proposalId', Int, PROPOSAL) proposalId?: number | null,
  ): Promise<Card | Refusal> {
    return this.cards.rejectSplit(actor, cardId, note, proposalId);
  }

  @Mutation(() => CardResult, { description: 'Has the refiner propose a new plan for what remains of a goal.' })
  replanGoal(
    @Caller() actor: Actor,
    @Args('cardId') cardId: string,
    @OptionalArg('note', String) note?: string | null,
  ): Promise<Card | Refusal> {
    return this.cards.askForNewPlan(actor, cardId, note);
  }
}
