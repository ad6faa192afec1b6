import { Args, ArgsType, Field, Mutation, ObjectType, Parent, Query, ResolveField, Resolver } from '@nestjs/graphql';
import { RepositoryService } from '../../app/repositories/repository.service.js';
import type { Actor } from '../../protocol/actor.js';
import type { Refusal } from '../../protocol/refusal.js';
import { Board } from './board.types.js';
import { Caller } from './caller.js';
import { OptionalArg, OptionalText } from './fields.js';
import { ForgeInput } from './forge.resolver.js';
import { orRefusal, orThrow } from './refusal.type.js';

@ObjectType()
class Repository {
  @Field({
    description:
      "SHOP for a board's first, and SHOP/api for another. Operations on checks, forges and issues take it in place of the board's key.",
  })
  key!: string;
  @Field({ description: 'What a card gives as its `repository`.' }) name!: string;
  @Field() repo!: string;
  @Field() base!: string;
  @Field({ description: "Where its cards land: `repo`, or its forge's." }) landsIn!: string;
  @Field({ description: 'push or pull_request' }) deliversBy!: string;
  @Field({ description: "`deliversBy` comes from the board's settings." }) followsBoard!: boolean;
  @Field({ description: 'To a forge.' }) isConnected!: boolean;
  @OptionalText('Why polls of its forge fail, while they do.') forgeFailure!: string | null;
}

@ArgsType()
class NewRepositoryArgs {
  @Field() boardId!: string;
  @Field({ description: 'A URL, or an absolute path on the server.' }) repo!: string;
  @OptionalText('By default, the last word of `repo`.') name?: string | null;
  @OptionalText('By default, its HEAD.') base?: string | null;
  @Field(() => ForgeInput, { nullable: true, description: 'Copies `repo` with this credential, and connects it.' })
  forge?: ForgeInput | null;
}

const RepositoryResult = orRefusal('RepositoryResult', Repository);

@Resolver(() => Board)
export class RepositoriesResolver {
  constructor(private readonly service: RepositoryService) {}

  @ResolveField(() => [Repository], { description: 'The one that it was created with, and then as they were added.' })
  repositories(@Parent() { key }: Board): Promise<Repository[]> {
    return this.service.list(key);
  }

  @Query(() => Repository, { description: 'The one that the card works in.' })
  async repositoryOf(@Caller() actor: Actor, @Args('cardId') cardId: string): Promise<Repository> {
    return orThrow(await this.service.of(actor, cardId));
  }

  @Mutation(() => RepositoryResult, { description: 'For an admin of the whole server.' })
  addRepository(@Caller() actor: Actor, @Args() input: NewRepositoryArgs): Promise<Repository | Refusal> {
    return this.service.add(actor, input.boardId, input, input.forge);
  }

  @Mutation(() => RepositoryResult)
  configureRepository(
    @Caller() actor: Actor,
    @Args('key') key: string,
    @OptionalArg('deliverBy', String, 'push or pull_request. Null follows the board.') deliverBy?: string | null,
  ): Promise<Repository | Refusal> {
    return this.service.configure(actor, key, deliverBy ?? null);
  }

  @Mutation(() => RepositoryResult, { description: 'Refused while a card that has not landed works there.' })
  removeRepository(@Caller() actor: Actor, @Args('key') key: string): Promise<Repository | Refusal> {
    return this.service.remove(actor, key);
  }
}
