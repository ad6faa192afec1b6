import { Field, Int, ObjectType } from '@nestjs/graphql';
import { OptionalText } from './fields.js';

@ObjectType({ description: 'The session that a card was made from.' })
export class Adoption {
  @Field({ description: 'Only its owner can open it, unless it is shared.' }) sessionKey!: string;
  @Field() agent!: string;
  @Field({ description: "The session's owner." }) by!: string;
  @OptionalText('Null if no commits were taken.') branch!: string | null;
  @OptionalText("Where the card's branch began.") commit!: string | null;
  @Field(() => Int) commits!: number;
}

@ObjectType({ description: 'What `adoptAgentSession` would do now.' })
export class AdoptionPreview {
  @Field() title!: string;
  @Field() description!: string;
  @Field({ description: 'The name of the one that the card would work in.' }) repository!: string;
  @OptionalText('The branch that was looked for. Null for none.') branch!: string | null;
  @OptionalText("Where the card's branch would begin. Null if no commits would be taken.") commit!: string | null;
  @Field(() => Int) commits!: number;
  @Field(() => [String], { description: 'Sentences to show: what is taken and what is not, each with its remedy.' })
  notes!: string[];
  @OptionalText('Why it would be refused, with the remedy.') obstacle!: string | null;
}
