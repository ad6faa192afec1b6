import { Args, ArgsType, Field, Mutation, Query, Resolver } from '@nestjs/graphql';
import { isNotNil, pickBy } from 'es-toolkit';
import { WebhookLog } from '../../app/webhooks/webhook.log.js';
import { WebhooksService } from '../../app/webhooks/webhooks.service.js';
import type { Actor } from '../../protocol/actor.js';
import type { Refusal } from '../../protocol/refusal.js';
import { EVENT_TYPES } from '../../protocol/webhooks/event-types.js';
import { Caller } from './caller.js';
import { OptionalText } from './fields.js';
import { orRefusal, orThrow } from './refusal.type.js';
import { Webhook, WebhookEventType, WebhookLogPage, WebhookMessage } from './webhooks.types.js';

@ArgsType()
class OnBoard {
  @Field() boardId!: string;
}

@ArgsType()
class Named extends OnBoard {
  @Field() name!: string;
}

@ArgsType()
class Settings extends OnBoard {
  @Field(() => [String], { nullable: true }) events?: string[];
  @Field({ nullable: true, description: 'Only an admin of the whole server may give it.' }) allowPrivate?: boolean;
  @Field({ nullable: true }) enabled?: boolean;
}

@ArgsType()
class Addition extends Settings {
  @Field() url!: string;
  @OptionalText('By default its service or host.') name?: string;
  @OptionalText('standard, slack or wecom. By default it is told from the URL.') format?: string;
}

@ArgsType()
class Update extends Settings {
  @Field() name!: string;
  @OptionalText() url?: string;
}

@ArgsType()
class LogQuery extends OnBoard {
  @OptionalText('Only this webhook.') name?: string;
  @OptionalText('pending, sent or failed') state?: string;
  @OptionalText() after?: string;
}

/** A null means the same as an argument left out. */
const given = <Given extends object>(args: Given) => pickBy(args, isNotNil) as Given;

const WebhookResult = orRefusal('WebhookResult', Webhook);
const MessageResult = orRefusal('WebhookMessageResult', WebhookMessage);

@Resolver()
export class WebhooksResolver {
  constructor(
    private readonly service: WebhooksService,
    private readonly log: WebhookLog,
  ) {}

  @Query(() => [Webhook])
  async webhooks(@Caller() actor: Actor, @Args() { boardId }: OnBoard): Promise<Webhook[]> {
    return orThrow(await this.service.list(actor, boardId));
  }

  @Query(() => [WebhookEventType], { description: "What the board's webhooks may choose from." })
  async webhookEventTypes(@Caller() actor: Actor, @Args() { boardId }: OnBoard): Promise<WebhookEventType[]> {
    orThrow(await this.service.open(actor, boardId));
    return Object.entries(EVENT_TYPES).map(([type, when]) => ({ type, when }));
  }

  @Query(() => WebhookLogPage, { description: 'Newest first, 50 to a page.' })
  async webhookLog(@Caller() actor: Actor, @Args() args: LogQuery): Promise<WebhookLogPage> {
    return orThrow(await this.log.page(actor, args.boardId, given(args)));
  }

  @Mutation(() => WebhookResult)
  addWebhook(@Caller() actor: Actor, @Args() args: Addition): Promise<Webhook | Refusal> {
    return this.service.add(actor, args.boardId, given(args));
  }

  @Mutation(() => WebhookResult, { description: 'What is left out stays as it is.' })
  updateWebhook(@Caller() actor: Actor, @Args() args: Update): Promise<Webhook | Refusal> {
    return this.service.update(actor, args.boardId, args.name, given(args));
  }

  @Mutation(() => WebhookResult, { description: 'For a day, messages are signed with the former secret too.' })
  rotateWebhookSecret(@Caller() actor: Actor, @Args() { boardId, name }: Named): Promise<Webhook | Refusal> {
    return this.service.rotate(actor, boardId, name);
  }

  @Mutation(() => WebhookResult, { description: 'Its log and its pending messages go with it.' })
  removeWebhook(@Caller() actor: Actor, @Args() { boardId, name }: Named): Promise<Webhook | Refusal> {
    return this.service.remove(actor, boardId, name);
  }

  @Mutation(() => MessageResult, { description: 'Sends webhook.test once, and waits for the answer.' })
  testWebhook(@Caller() actor: Actor, @Args() { boardId, name }: Named): Promise<WebhookMessage | Refusal> {
    return this.log.test(actor, boardId, name);
  }

  @Mutation(() => MessageResult, { description: 'Sends it now, with the same id, and waits for the answer.' })
  redeliverMessage(
    @Caller() actor: Actor,
    @Args('boardId') boardId: string,
    @Args('id') id: string,
  ): Promise<WebhookMessage | Refusal> {
    return this.log.redeliver(actor, boardId, id);
  }

  @Mutation(() => WebhookResult, { description: "Makes the webhook's failed messages pending again." })
  redeliverFailed(@Caller() actor: Actor, @Args() { boardId, name }: Named): Promise<Webhook | Refusal> {
    return this.log.redeliverFailed(actor, boardId, name);
  }
}
