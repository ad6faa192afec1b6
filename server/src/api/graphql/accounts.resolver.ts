import { Args, Field, Mutation, ObjectType, Query, Resolver } from '@nestjs/graphql';
import { SignInService } from '../../app/accounts/sign-in.service.js';
import { TokensService } from '../../app/accounts/tokens.service.js';
import { denyAdmin, isReadOnly, TOKEN_ROLES, type Actor } from '../../protocol/actor.js';
import type { Refusal } from '../../protocol/refusal.js';
import { Caller } from './caller.js';
import { oneOf, OptionalArg, OptionalText } from './fields.js';
import { orRefusal, orThrow } from './refusal.type.js';

@ObjectType()
class Me {
  @Field() id!: string;
  @Field() name!: string;
  @Field({ description: "An account's role differs by board: see Board.role." }) role!: string;
  @Field({ description: 'May change nothing, on any board.' }) readOnly!: boolean;
  @Field({ description: 'May create boards, and manage agents and people.' }) isServerAdmin!: boolean;
}

@ObjectType()
class Token {
  @Field() id!: string;
  @Field() name!: string;
  @Field() role!: string;
  @OptionalText('Null covers every board, present and future.') boardId!: string | null;
  @Field({ description: "The owner's token cannot be revoked." }) isOwner!: boolean;
  @OptionalText('It is revoked when its maker is no longer an admin of what it covers.') madeBy!: string | null;
  @Field() createdAt!: string;
}

@ObjectType()
class NewToken extends Token {
  @Field({ description: 'Shown only this once.' }) token!: string;
}

@ObjectType()
class SignInLink {
  @Field({ description: 'It works once, within 15 minutes.' }) url!: string;
}

const TokenResult = orRefusal('TokenResult', Token);
const NewTokenResult = orRefusal('NewTokenResult', NewToken);
const SignInLinkResult = orRefusal('SignInLinkResult', SignInLink);

@Resolver()
export class AccountsResolver {
  constructor(
    private readonly service: TokensService,
    private readonly signIn: SignInService,
  ) {}

  @Query(() => Me)
  me(@Caller() actor: Actor): Me {
    const { id, name, role } = actor;
    const readOnly = isReadOnly(actor) && [...(actor.roles?.values() ?? [])].every((one) => one === 'viewer');
    return { id, name, role, readOnly, isServerAdmin: !denyAdmin(actor, null) };
  }

  @Query(() => [Token])
  async tokens(@Caller() actor: Actor): Promise<Token[]> {
    return orThrow(await this.service.list(actor));
  }

  @Mutation(() => NewTokenResult, { description: 'Makes a token, whose secret is shown only this once.' })
  createToken(
    @Caller() actor: Actor,
    @Args('name') name: string,
    @Args('role', { description: oneOf(TOKEN_ROLES) }) role: string,
    @OptionalArg('boardId', String) boardId?: string | null,
  ): Promise<NewToken | Refusal> {
    return this.service.create(actor, name, role, boardId ?? null);
  }

  @Mutation(() => TokenResult)
  revokeToken(@Caller() actor: Actor, @Args('id') id: string): Promise<Token | Refusal> {
    return this.service.revoke(actor, id);
  }

  @Mutation(() => SignInLinkResult)
  createSignInLink(@Caller() actor: Actor): Promise<SignInLink | Refusal> {
    return this.signIn.createLink(actor);
  }
}
