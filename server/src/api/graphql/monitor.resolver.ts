import { Args, Field, Int, ObjectType, Query, Resolver } from '@nestjs/graphql';
import { Monitor } from '../../app/monitor/monitor.js';
import type { Actor } from '../../protocol/actor.js';
import { Caller } from './caller.js';
import { Delay } from './card.types.js';
import { OptionalText } from './fields.js';
import { orThrow } from './refusal.type.js';

@ObjectType()
class SomePaths {
  @Field(() => [String], { description: 'The first 100.' }) paths!: string[];
  @Field(() => Int) count!: number;
}

@ObjectType()
class MonitoredCard {
  @Field() id!: string;
  @Field() title!: string;
  @Field() lane!: string;
  @OptionalText('Null on a board with one repository.') repository!: string | null;
}

@ObjectType({ description: 'A card that a run or a claim holds.' })
class LiveCard {
  @Field() card!: MonitoredCard;
  @Field({ description: 'The specialist, or the token that claimed the card.' }) holder!: string;
  @OptionalText('Null for a claim.') agent!: string | null;
  @Field() waitsForPerson!: boolean;
  @Field() uncommitted!: SomePaths;
  @Field({ description: 'Since the branch last met the base, and not changed again.' }) committed!: SomePaths;
  @Field() planned!: SomePaths;
  @OptionalText('Why git could not tell what it has changed.') trouble!: string | null;
}

@ObjectType({ description: 'What a live card shares with another card of its repository.' })
class Overlap {
  @Field() card!: MonitoredCard;
  @Field() other!: MonitoredCard;
  @Field({ description: 'If not, the other has commits that have not landed.' }) isOtherLive!: boolean;
  @Field({ description: 'The files that both have changed.' }) changed!: SomePaths;
  @Field({ description: "Where one's plan meets the other's plan or changes." }) planned!: SomePaths;
}

@ObjectType()
class DelayedCard {
  @Field() card!: MonitoredCard;
  @Field() behind!: Delay;
}

@ObjectType('Monitor')
class MonitorType {
  @Field(() => [LiveCard], { description: 'The first 50, oldest run first.' }) live!: LiveCard[];
  @Field(() => [Overlap], { description: 'The first 100, by the files that both have changed.' }) overlaps!: Overlap[];
  @Field(() => [DelayedCard], { description: 'The first 50.' }) delayed!: DelayedCard[];
  @Field({ description: 'Whether one of these lists was cut short.' }) hasMore!: boolean;
}

@Resolver()
export class MonitorResolver {
  constructor(private readonly service: Monitor) {}

  @Query(() => MonitorType, { description: 'Who is changing which files now. It may wait a second for its turn.' })
  async monitor(@Caller() actor: Actor, @Args('boardId') boardId: string): Promise<MonitorType> {
    return orThrow(await this.service.read(actor, boardId));
  }
}
