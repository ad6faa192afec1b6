import { Args, Field, ObjectType, Parent, Query, ResolveField, Resolver } from '@nestjs/graphql';
import { QueueReader } from '../../app/delivery/queue.reader.js';
import type { Actor } from '../../protocol/actor.js';
import { deliveryOf } from '../../protocol/settings/delivery.js';
import { Board } from './board.types.js';
import { Caller } from './caller.js';
import { Attention } from './card.types.js';
import { Delivery, DeliverySettings, Landing, Order, PullRequest } from './delivery.types.js';
import { OptionalText } from './fields.js';
import { orThrow } from './refusal.type.js';

@ObjectType({ description: 'A card, with all about its delivery.' })
class QueueEntry {
  @Field() id!: string;
  @Field() title!: string;
  @OptionalText('Null on a board with only one.') repository!: string | null;
  @OptionalText('Of a queued card: pushing, checking, publishing, next or waiting.') step!: string | null;
  @OptionalText('One line on what is happening to it, or what it waits for.') activity!: string | null;
  @Field(() => Attention, { nullable: true }) attention!: Attention | null;
  @Field() paused!: boolean;
  @Field(() => Delivery, { nullable: true }) delivery!: Delivery | null;
  @OptionalText('The commit that went into Done.') provenCommit!: string | null;
  @Field(() => [String], { description: 'What a person can ask for now: publish, land.' }) goals!: string[];
  @Field(() => Order, { nullable: true }) order!: Order | null;
  @Field(() => Landing, { nullable: true }) landing!: Landing | null;
  @Field(() => PullRequest, { nullable: true }) pullRequest!: PullRequest | null;
}

@ObjectType()
class QueueList {
  @Field(() => [QueueEntry]) cards!: QueueEntry[];
  @Field() hasMore!: boolean;
}

@ObjectType({ description: "A board's cards by the state of their delivery. Archived cards are left out." })
class MergeQueue {
  @Field({ description: 'The first 100, in the order asked.' }) queued!: QueueList;
  @Field({ description: 'The newest 50.' }) published!: QueueList;
  @Field({ description: 'The newest 50.' }) ready!: QueueList;
  @Field({ description: 'The newest 20.' }) landed!: QueueList;
}

@Resolver(() => Board)
export class DeliveryResolver {
  constructor(private readonly reader: QueueReader) {}

  @Query(() => MergeQueue)
  async mergeQueue(@Caller() actor: Actor, @Args('boardId') boardId: string): Promise<MergeQueue> {
    return orThrow(await this.reader.read(actor, boardId));
  }

  @ResolveField(() => String, {
    description: "The repository that its cards land in, unless they name another: `repo`, or its forge's.",
  })
  landsIn(@Parent() { key }: Board): Promise<string> {
    return this.reader.repositoryOf(key);
  }

  @ResolveField(() => DeliverySettings)
  delivery(@Parent() board: Board): DeliverySettings {
    return deliveryOf(board);
  }
}
