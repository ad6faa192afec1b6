import {
  Args,
  Field,
  ID,
  Int,
  Mutation,
  ObjectType,
  Parent,
  Query,
  ResolveField,
  Resolver,
  Subscription,
} from '@nestjs/graphql';
import { identity } from 'es-toolkit';
import { Inbox, type Reach } from '../../app/inbox/inbox.js';
import type { Actor } from '../../protocol/actor.js';
import type { Attention as CardAttention } from '../../protocol/card.js';
import { needsPerson } from '../../protocol/inbox.js';
import type { Refusal } from '../../protocol/refusal.js';
import { Caller } from './caller.js';
import { Attention, CardInBrief, Question } from './card.types.js';
import { Order } from './delivery.types.js';
import { OptionalText } from './fields.js';
import { orRefusal, orThrow } from './refusal.type.js';
import { AgentSession } from './session.types.js';

@ObjectType({ description: 'A card that waits for a person.' })
class Wait {
  @Field(() => CardInBrief) card!: CardInBrief;
  @Field() since!: string;
  @Field(() => Question, { nullable: true }) question!: Question | null;
  @OptionalText('The commit that is to be approved, or the base that is to move.') commit!: string | null;
  @Field(() => Order, { nullable: true }) order!: Order | null;
}

@ObjectType({ description: 'A comment that names the caller.' })
class Mention {
  @Field(() => ID) id!: string;
  @Field() cardId!: string;
  @Field() title!: string;
  @Field() by!: string;
  @Field({ description: 'Its first 1,000 characters.' }) text!: string;
  @Field() at!: string;
}

@ObjectType('Inbox')
class InboxType {}

@ObjectType()
class News {
  @Field() cardId!: string;
  @Field() title!: string;
  @Field() text!: string;
}

@ObjectType()
class SessionNews {
  @Field(() => ID) key!: string;
  @Field() title!: string;
  @Field() text!: string;
}

@ObjectType()
class InboxChange {
  @Field(() => News, {
    nullable: true,
    description: "What has newly come to wait, unless it is the caller's own doing.",
  })
  news!: News | null;
  @Field(() => SessionNews, {
    nullable: true,
    description: "A session of the caller's that needs approval, or is done.",
  })
  session?: SessionNews;
}

@ObjectType()
class Dismissal {
  @Field(() => Int) count!: number;
}

const DismissalResult = orRefusal('DismissalResult', Dismissal);

@Resolver(() => InboxType)
export class InboxResolver {
  constructor(private readonly service: Inbox) {}

  @Query(() => InboxType, { description: 'What waits for the caller, on every board that they can see.' })
  async inbox(@Caller() actor: Actor): Promise<Reach> {
    return orThrow(await this.service.open(actor));
  }

  @ResolveField(() => Int, { description: 'Of all waits, mentions and sessions.' })
  count(@Parent() reach: Reach): Promise<number> {
    return this.service.count(reach);
  }

  @ResolveField(() => [Wait], { description: 'The newest 100, newest first.' })
  waits(@Parent() reach: Reach): Promise<Wait[]> {
    return this.service.waits(reach);
  }

  @ResolveField(() => [Mention], { description: 'The newest 100, newest first.' })
  mentions(@Parent() reach: Reach): Promise<Mention[]> {
    return this.service.mentions(reach);
  }

  @ResolveField(() => [AgentSession], { description: "The caller's own that wait for approval: the newest 100." })
  sessions(@Parent() reach: Reach): Promise<AgentSession[]> {
    return this.service.waitingSessions(reach);
  }

  @Mutation(() => DismissalResult)
  dismissMentions(
    @Caller() actor: Actor,
    @Args('ids', { type: () => [ID] }) ids: string[],
  ): Promise<Dismissal | Refusal> {
    return this.service.dismiss(actor, ids);
  }

  @Subscription(() => InboxChange, {
    resolve: identity,
    description: 'The first message says that the watch has begun.',
  })
  inboxChanged(@Caller() actor: Actor): AsyncIterator<InboxChange> {
    return orThrow(this.service.watch(actor));
  }
}

@Resolver(() => Attention)
export class AttentionResolver {
  @ResolveField(() => Boolean, { description: 'False for a wait that ends by itself.' })
  needsPerson(@Parent() attention: CardAttention): boolean {
    return needsPerson(attention);
  }
}
