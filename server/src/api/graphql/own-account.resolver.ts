import { Args, Mutation, Query, Resolver } from '@nestjs/graphql';
import { OwnAccount } from '../../app/accounts/own-account.js';
import type { Actor } from '../../protocol/actor.js';
import type { Refusal } from '../../protocol/refusal.js';
import { Caller } from './caller.js';
import { orThrow } from './refusal.type.js';
import { Account, AccountResult, BrowserSession, EndedSessionsResult, type EndedSessions } from './team.types.js';

@Resolver()
export class OwnAccountResolver {
  constructor(private readonly own: OwnAccount) {}

  @Query(() => Account, { nullable: true, description: 'Null for a token, and for a browser that its link signed in.' })
  myAccount(@Caller() actor: Actor): Promise<Account | null> {
    return this.own.read(actor);
  }

  @Query(() => [BrowserSession], { description: "The caller's own: the 100 last used." })
  async mySessions(@Caller() actor: Actor): Promise<BrowserSession[]> {
    return orThrow(await this.own.sessions(actor));
  }

  @Mutation(() => AccountResult)
  changeName(@Caller() actor: Actor, @Args('name') name: string): Promise<Account | Refusal> {
    return this.own.rename(actor, name);
  }

  @Mutation(() => EndedSessionsResult, { description: "Also ends the caller's other sessions." })
  changePassword(
    @Caller() actor: Actor,
    @Args('present') present: string,
    @Args('password') password: string,
  ): Promise<EndedSessions | Refusal> {
    return this.own.changePassword(actor, present, password);
  }

  @Mutation(() => EndedSessionsResult)
  revokeSession(@Caller() actor: Actor, @Args('id') id: string): Promise<EndedSessions | Refusal> {
    return this.own.revokeSession(actor, id);
  }

  @Mutation(() => EndedSessionsResult)
  revokeOtherSessions(@Caller() actor: Actor): Promise<EndedSessions | Refusal> {
    return this.own.revokeOtherSessions(actor);
  }
}
