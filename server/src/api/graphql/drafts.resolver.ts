import { Args, Field, Int, ObjectType, Query, Resolver } from '@nestjs/graphql';
import { CardDrafts } from '../../app/cards/card.drafts.js';
import type { Actor } from '../../protocol/actor.js';
import { Caller } from './caller.js';
import { Json, OptionalText } from './fields.js';
import { orThrow } from './refusal.type.js';

@ObjectType()
class FrozenSection {
  @Field() name!: string;
  @Field() why!: string;
}

@ObjectType({ description: 'The fields of a card that the caller may edit now.' })
class CardDraft {
  @Field() yaml!: string;
  @Field(() => Json, { description: 'The same as values, for checkDraft and updateCard.' }) base!: unknown;
  @Field(() => Int, { description: 'The revision of the plan that it holds.' }) revision!: number;
  @Field(() => [FrozenSection]) frozen!: FrozenSection[];
}

@ObjectType()
class DraftProblem {
  @Field(() => Int) line!: number;
  @Field(() => Int) column!: number;
  @Field() message!: string;
  @Field({ description: 'False if the draft can be saved, and only a gate will object.' }) blocks!: boolean;
}

@ObjectType({ description: 'A value that both changed. Null is a key that was removed.' })
class Clash {
  @Field() path!: string;
  @OptionalText() mine!: string | null;
  @OptionalText() theirs!: string | null;
}

@ObjectType()
class MergedField {
  @Field() name!: string;
  @Field({ description: "The field as YAML, with both sides' changes, and the draft's at each clash." })
  withMine!: string;
  @OptionalText("The same with the card's. Null if nothing clashes.") withTheirs!: string | null;
  @Field(() => [Clash]) clashes!: Clash[];
}

@ObjectType({ description: 'One text from each field, joined, is a draft that begins from `base`.' })
class DraftConflict {
  @Field(() => Json) base!: unknown;
  @Field(() => [MergedField]) fields!: MergedField[];
}

@ObjectType()
class DraftCheck {
  @Field(() => [DraftProblem]) problems!: DraftProblem[];
  @Field(() => DraftConflict, { nullable: true }) conflict!: DraftConflict | null;
}

@Resolver()
export class DraftsResolver {
  constructor(private readonly drafts: CardDrafts) {}

  @Query(() => CardDraft, { description: 'The fields that the caller may edit now, as YAML.' })
  async cardDraft(@Caller() actor: Actor, @Args('cardId') cardId: string): Promise<CardDraft> {
    return orThrow(await this.drafts.open(actor, cardId));
  }

  @Query(() => DraftCheck, { description: 'What updateCard would object to. It saves nothing.' })
  async checkDraft(
    @Caller() actor: Actor,
    @Args('cardId') cardId: string,
    @Args('yaml') yaml: string,
    @Args('base', { type: () => Json }) base: unknown,
  ): Promise<DraftCheck> {
    return orThrow(await this.drafts.check(actor, cardId, yaml, base));
  }
}
