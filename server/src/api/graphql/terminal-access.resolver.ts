import { Args, Field, Mutation, ObjectType, Parent, Query, ResolveField, Resolver } from '@nestjs/graphql';
import { TerminalAccess } from '../../app/terminals/terminal.access.js';
import { TerminalGrants } from '../../app/terminals/terminal.grants.js';
import type { Actor } from '../../protocol/actor.js';
import type { Refusal } from '../../protocol/refusal.js';
import { Board } from './board.types.js';
import { Caller } from './caller.js';
import { OptionalText } from './fields.js';
import { orRefusal, orThrow } from './refusal.type.js';

@ObjectType({ description: "An account or a person's token, and whether it has a board's terminal permission." })
class TerminalPermission {
  @Field() id!: string;
  @Field() name!: string;
  @OptionalText('Null for a token.') email!: string | null;
  @Field() role!: string;
  @Field() canOpenTerminal!: boolean;
}

const TerminalPermissionResult = orRefusal('TerminalPermissionResult', TerminalPermission);

@Resolver(() => Board)
export class TerminalAccessResolver {
  constructor(
    private readonly access: TerminalAccess,
    private readonly grants: TerminalGrants,
  ) {}

  @ResolveField(() => Boolean, { description: "The caller may open terminals, and read and edit worktrees' files." })
  async canOpenTerminal(@Caller() actor: Actor, @Parent() { key }: Board): Promise<boolean> {
    return !(await this.access.deny(actor, key));
  }

  @ResolveField(() => [String], { description: 'The names of its admins, who can grant the terminal permission.' })
  admins(@Parent() { key }: Board): Promise<string[]> {
    return this.grants.granters(key);
  }

  @Query(() => [TerminalPermission])
  async terminalPermissions(@Caller() actor: Actor, @Args('boardId') boardId: string): Promise<TerminalPermission[]> {
    return orThrow(await this.grants.list(actor, boardId));
  }

  @Mutation(() => TerminalPermissionResult, { description: 'For a member. Withdrawing it closes their terminals.' })
  setTerminalPermission(
    @Caller() actor: Actor,
    @Args('boardId') boardId: string,
    @Args('person', { description: "An account's email or id, or a token's id or name." }) person: string,
    @Args('isGranted') isGranted: boolean,
  ): Promise<TerminalPermission | Refusal> {
    return this.grants.set(actor, boardId, person, isGranted);
  }
}
