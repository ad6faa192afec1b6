import { Args, Field, ObjectType, Query, Resolver } from '@nestjs/graphql';
import { AgentKind } from '../../app/terminals/agent.kind.js';
import type { Actor } from '../../protocol/actor.js';
import { Caller } from './caller.js';
import { orThrow } from './refusal.type.js';

@ObjectType()
class TerminalAgent {
  @Field() id!: string;
  @Field() name!: string;
}

@Resolver()
export class TerminalAgentsResolver {
  constructor(private readonly agents: AgentKind) {}

  @Query(() => [TerminalAgent], { description: 'The installed agents whose own interface a terminal can open.' })
  async terminalAgents(@Caller() actor: Actor, @Args('boardId') boardId: string): Promise<TerminalAgent[]> {
    return orThrow(await this.agents.choices(actor, boardId));
  }
}
