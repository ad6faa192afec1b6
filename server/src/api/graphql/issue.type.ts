import { Field, Int, ObjectType } from '@nestjs/graphql';
import { OptionalText } from './fields.js';

@ObjectType({ description: 'The issue that a card was imported from.' })
export class Issue {
  @Field(() => Int) number!: number;
  @OptionalText('Always http or https.') url!: string | null;
  @Field() author!: string;
  @Field({ description: 'Whether Sluice has closed it, as it does when the card lands.' }) closed!: boolean;
  @OptionalText('Why closing it has failed so far.') trouble!: string | null;
}
