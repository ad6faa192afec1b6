import { Field, ID, Int, ObjectType } from '@nestjs/graphql';
import { Json, OptionalInt, OptionalText } from './fields.js';

@ObjectType({ description: "A target for a board's events. Its URL cannot be read back." })
export class Webhook {
  @Field() name!: string;
  @Field({ description: 'standard, slack or wecom' }) format!: string;
  @Field() host!: string;
  @Field(() => [String], { description: 'Types, families such as run.*, or *.' }) events!: string[];
  @Field() allowPrivate!: boolean;
  @Field() enabled!: boolean;
  @OptionalText('Why it is off, or why its newest message was not taken.') trouble!: string | null;
  @Field(() => Int) pending!: number;
  @Field(() => Int) failed!: number;
  @Field() setBy!: string;
  @Field() setAt!: string;
  @OptionalText('Given only as a standard webhook is added, or its secret rotated.') secret!: string | null;
}

@ObjectType()
export class WebhookEventType {
  @Field() type!: string;
  @Field() when!: string;
}

@ObjectType()
class WebhookAttempt {
  @Field() at!: string;
  @Field(() => Int) ms!: number;
  @OptionalInt('Null if there was no answer.') status!: number | null;
  @OptionalText('Null if it succeeded.') error!: string | null;
  @Field({ description: 'How the answer began.' }) answer!: string;
}

@ObjectType({ description: 'One event, for one webhook.' })
export class WebhookMessage {
  @Field(() => ID, { description: 'The webhook-id header of every attempt.' }) id!: string;
  @Field() webhook!: string;
  @Field() type!: string;
  @OptionalText() card!: string | null;
  @Field() at!: string;
  @Field({ description: 'pending, sent or failed' }) state!: string;
  @OptionalText('Why it has not been taken.') error!: string | null;
  @OptionalText() nextAttemptAt!: string | null;
  @Field(() => [WebhookAttempt], { description: 'The last 20, oldest first.' }) attempts!: WebhookAttempt[];
  @Field(() => Json) body!: object;
}

@ObjectType()
export class WebhookLogPage {
  @Field(() => [WebhookMessage]) messages!: WebhookMessage[];
  @OptionalText('Pass it as `after`. Null on the last page.') next!: string | null;
}
