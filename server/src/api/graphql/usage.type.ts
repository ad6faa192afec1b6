import { Field, Float, ObjectType } from '@nestjs/graphql';

@ObjectType({ description: 'What agents say that they used. Null is unknown, which is not zero.' })
export class Usage {
  @Field(() => Float, { description: 'Time at work, without waits for checks and people.' }) seconds!: number;
  @Field(() => Float, { nullable: true, description: 'In and out, cached input included.' }) tokens!: number | null;
  @Field(() => Float, { nullable: true }) usd!: number | null;
}
