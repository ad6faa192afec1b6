import { Field, Int, ObjectType } from '@nestjs/graphql';
import { OptionalText } from './fields.js';

@ObjectType()
export class Delivery {
  @Field({ description: 'ready, queued, published or landed' }) state!: string;
  @Field({ description: 'The proven commit, or once landed, the commit that the base moved to.' }) commit!: string;
}

@ObjectType({ description: 'A delivery that was asked for, and is not finished.' })
export class Order {
  @Field({ description: 'publish or land' }) goal!: string;
  @Field() by!: string;
  @Field() at!: string;
  @OptionalText('Why it is not being carried out now.') wait!: string | null;
  @OptionalText('What ends the wait: checkout, base, ci, summary, parts, forge, worker, retry or person.') waitsOn!:
    string | null;
  @Field({ description: 'The base is being moved, and it is too late to stop that.' }) isPushing!: boolean;
}

@ObjectType({ description: "How a board's cards are delivered, with the defaults filled in." })
export class DeliverySettings {
  @Field({ description: 'push or pull_request' }) by!: string;
  @Field({ description: 'merge or squash' }) method!: string;
  @Field({ description: 'What happens unasked in Done: nothing (person), publish or land.' }) start!: string;
  @Field({ description: 'Whether CI must pass before a card lands.' }) ci!: boolean;
}

@ObjectType()
export class Landing {
  @Field() commit!: string;
  @Field() tree!: string;
  @Field({ description: 'The base before it.' }) onto!: string;
  @Field({ description: 'merge, squash, or hand for a merge that Sluice did not make' }) method!: string;
  @Field() by!: string;
  @Field() at!: string;
  @OptionalText('Why what landed is not what was proven, if it is not.') unproven!: string | null;
}

@ObjectType()
export class PullRequest {
  @Field(() => Int) number!: number;
  @Field() url!: string;
  @Field({ description: 'open, closed or merged' }) state!: string;
  @Field() head!: string;
}
