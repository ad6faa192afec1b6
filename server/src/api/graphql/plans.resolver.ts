import { Args, Field, Int, Mutation, ObjectType, Query, Resolver } from '@nestjs/graphql';
import { PlansService } from '../../app/cards/plans.service.js';
import type { Actor } from '../../protocol/actor.js';
import type { Refusal } from '../../protocol/refusal.js';
import { Caller } from './caller.js';
import { CardResult } from './card-mutations.resolver.js';
import { Card, CardSourceArgs } from './card.types.js';
import { Json, OptionalArg, OptionalText } from './fields.js';
import { orThrow } from './refusal.type.js';
import { Hunk } from './review.types.js';

@ObjectType()
class PlanVerdict {
  @Field() by!: string;
  @Field() at!: string;
  @OptionalText('The changes that they asked for. Null for an approval.') note!: string | null;
}

@ObjectType({ description: 'The story, the plan and the custom sections, after one edit.' })
class Revision {
  @Field(() => Int) number!: number;
  @Field() by!: string;
  @Field() at!: string;
  @Field(() => [String], { description: 'The sections that it changed.' }) changed!: string[];
  @Field(() => [PlanVerdict], { description: 'Oldest first.' }) verdicts!: PlanVerdict[];
}

@ObjectType()
class SectionChange {
  @Field() section!: string;
  @Field(() => [Hunk], { description: 'Of the section as YAML.' }) hunks!: Hunk[];
}

@ObjectType()
class PlanDiff {
  @Field(() => Int) from!: number;
  @Field(() => Int) to!: number;
  @Field(() => Json, { description: 'The sections of `to`, whole.' }) sections!: unknown;
  @Field(() => [SectionChange]) changes!: SectionChange[];
}

const SEEN = 'Refuse if the plan is no longer at this revision.';

@Resolver()
export class PlansResolver {
  constructor(private readonly plans: PlansService) {}

  @Query(() => [Revision], { description: "The last 200 revisions of the card's plan, newest first." })
  async revisions(@Caller() actor: Actor, @Args('cardId') cardId: string): Promise<Revision[]> {
    return orThrow(await this.plans.revisions(actor, cardId));
  }

  @Query(() => PlanDiff)
  async planDiff(
    @Caller() actor: Actor,
    @Args('cardId') cardId: string,
    @OptionalArg('from', Int, 'By default, the one before `to`. 0 is no plan at all.') from?: number | null,
    @OptionalArg('to', Int, 'By default, the newest.') to?: number | null,
  ): Promise<PlanDiff> {
    return orThrow(await this.plans.compare(actor, cardId, { from, to }));
  }

  @Mutation(() => CardResult, {
    description:
      "A person's approval of the plan. With an edit, it saves that and approves the result, or does neither.",
  })
  approvePlan(
    @Caller() actor: Actor,
    @Args('cardId') cardId: string,
    @Args() source: CardSourceArgs,
    @OptionalArg('revision', Int, SEEN) revision?: number | null,
    @OptionalArg('base', Json, 'As in updateCard.') base?: unknown,
  ): Promise<Card | Refusal> {
    return this.plans.approve(actor, cardId, revision, source, base);
  }

  @Mutation(() => CardResult, { description: 'Hands the plan back to its specialist, which reads the note.' })
  requestPlanChanges(
    @Caller() actor: Actor,
    @Args('cardId') cardId: string,
    @Args('note') note: string,
    @OptionalArg('revision', Int, SEEN) revision?: number | null,
  ): Promise<Card | Refusal> {
    return this.plans.requestChanges(actor, cardId, note, revision);
  }

  @Mutation(() => CardResult, { description: "Writes an earlier revision's sections again, as a new revision." })
  restorePlan(
    @Caller() actor: Actor,
    @Args('cardId') cardId: string,
    @Args('number', { type: () => Int }) number: number,
    @OptionalArg('revision', Int, SEEN) revision?: number | null,
  ): Promise<Card | Refusal> {
    return this.plans.restore(actor, cardId, number, revision);
  }
}
