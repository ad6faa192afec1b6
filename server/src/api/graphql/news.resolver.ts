import { Field, ObjectType, Parent, ResolveField, Resolver } from '@nestjs/graphql';
import { NewsReader } from '../../app/forge/news.reader.js';
import { Card } from './card.types.js';
import { OptionalText } from './fields.js';

@ObjectType()
class ForgeCheck {
  @Field() name!: string;
  @Field({ description: 'pending, passed, failed or cancelled' }) state!: string;
  @Field() summary!: string;
  @OptionalText('Where the forge shows it.') url!: string | null;
  @Field({ description: 'It has passed, after failing on the same commit.' }) flaky!: boolean;
}

@ObjectType()
class Staleness {
  @OptionalText('The last poll that succeeded, or else the first that failed.') since!: string | null;
  @Field() cause!: string;
}

@ObjectType({ description: "What Sluice last read of a card's pull request." })
class ForgeNews {
  @Field(() => [ForgeCheck], { description: "On the request's head." }) checks!: ForgeCheck[];
  @Field(() => Staleness, { nullable: true, description: 'Set while the forge cannot be read.' })
  stale!: Staleness | null;
}

@Resolver(() => Card)
export class NewsResolver {
  constructor(private readonly reader: NewsReader) {}

  @ResolveField(() => ForgeNews, { nullable: true, description: 'Null for a card with no pull request.' })
  async forge(@Parent() { boardId, repository, pullRequest }: Card): Promise<ForgeNews | null> {
    return pullRequest && this.reader.view(boardId, repository, pullRequest);
  }
}
