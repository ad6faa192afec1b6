import { Args, Field, ObjectType, Query, Resolver } from '@nestjs/graphql';
import { Remover } from '../../app/retention/remover.js';
import type { Actor } from '../../protocol/actor.js';
import { REMOVABLE } from '../../protocol/settings/retention.js';
import { Caller } from './caller.js';
import { oneOf } from './fields.js';
import { orThrow } from './refusal.type.js';

@ObjectType()
class Removal {
  @Field({ description: oneOf(REMOVABLE) }) kind!: string;
  @Field() at!: string;
  @Field() message!: string;
}

@Resolver()
export class RetentionResolver {
  constructor(private readonly remover: Remover) {}

  @Query(() => [Removal], { description: "What the board's retention settings have taken from a landed card." })
  async removals(@Caller() actor: Actor, @Args('cardId') cardId: string): Promise<Removal[]> {
    return orThrow(await this.remover.list(actor, cardId));
  }
}
