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
