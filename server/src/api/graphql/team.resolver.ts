import { Args, Mutation, Query, Resolver } from '@nestjs/graphql';
import { InvitationsService } from '../../app/accounts/invitations.service.js';
import { PasswordResets } from '../../app/accounts/password-resets.js';
import { Roster } from '../../app/accounts/roster.js';
import { PERSON_ROLES, type Actor } from '../../protocol/actor.js';
import type { Refusal } from '../../protocol/refusal.js';
import { Caller } from './caller.js';
import { oneOf, OptionalArg } from './fields.js';
import { orThrow } from './refusal.type.js';
import {
  Account,
  AccountResult,
  EndedSessionsResult,
  Invitation,
  InvitationResult,
  Member,
  MemberResult,
  NewInvitationResult,
  PasswordResetResult,
  type EndedSessions,
  type NewInvitation,
  type PasswordReset,
} from './team.types.js';

const PersonArg = () => Args('person', { description: "An account's id or its email." });
const RoleArg = () => Args('role', { description: oneOf(PERSON_ROLES) });

/** What admins do to other people. */
@Resolver()
export class TeamResolver {
  constructor(
    private readonly roster: Roster,
    private readonly invited: InvitationsService,
    private readonly resets: PasswordResets,
  ) {}

  @Query(() => [Account])
  async accounts(@Caller() actor: Actor): Promise<Account[]> {
    return orThrow(await this.roster.accounts(actor));
  }

  @Query(() => [Member])
  async members(@Caller() actor: Actor, @Args('boardId') boardId: string): Promise<Member[]> {
    return orThrow(await this.roster.members(actor, boardId));
  }

  @Query(() => [Invitation], { description: 'The open ones, to whatever the caller is an admin of.' })
  async invitations(@Caller() actor: Actor): Promise<Invitation[]> {
    return orThrow(await this.invited.list(actor));
  }

  @Mutation(() => NewInvitationResult, { description: 'Makes a link that lets this person join. Pass it on yourself.' })
  invite(
    @Caller() actor: Actor,
    @Args('email') email: string,
    @RoleArg() role: string,
    @OptionalArg('boardId', String, 'Leave it out to invite an admin of the whole server.') boardId?: string | null,
  ): Promise<NewInvitation | Refusal> {
    return this.invited.invite(actor, { email, role }, boardId ?? null);
  }

  @Mutation(() => InvitationResult)
  revokeInvitation(@Caller() actor: Actor, @Args('id') id: string): Promise<Invitation | Refusal> {
    return this.invited.revoke(actor, id);
  }

  @Mutation(() => MemberResult, { description: 'An admin of the server may also add an account to the board with it.' })
  setRole(
    @Caller() actor: Actor,
    @Args('boardId') boardId: string,
    @PersonArg() person: string,
    @RoleArg() role: string,
  ): Promise<Member | Refusal> {
    return this.roster.setRole(actor, boardId, person, role);
  }

  @Mutation(() => MemberResult)
  removeMember(
    @Caller() actor: Actor,
    @Args('boardId') boardId: string,
    @PersonArg() person: string,
  ): Promise<Member | Refusal> {
    return this.roster.removeMember(actor, boardId, person);
  }

  @Mutation(() => AccountResult)
  setServerAdmin(
    @Caller() actor: Actor,
    @PersonArg() person: string,
    @Args('isServerAdmin') isServerAdmin: boolean,
  ): Promise<Account | Refusal> {
    return this.roster.setServerAdmin(actor, person, isServerAdmin);
  }

  @Mutation(() => AccountResult)
  removeAccount(@Caller() actor: Actor, @PersonArg() person: string): Promise<Account | Refusal> {
    return this.roster.remove(actor, person);
  }

  @Mutation(() => EndedSessionsResult)
  signOutAccount(@Caller() actor: Actor, @PersonArg() person: string): Promise<EndedSessions | Refusal> {
    return this.roster.signOut(actor, person);
  }

  @Mutation(() => PasswordResetResult)
  createPasswordReset(@Caller() actor: Actor, @PersonArg() person: string): Promise<PasswordReset | Refusal> {
    return this.resets.create(actor, person);
  }
}
