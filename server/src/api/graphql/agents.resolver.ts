import { Args, ArgsType, Field, Int, Mutation, ObjectType, Query, Resolver } from '@nestjs/graphql';
import { Doctor } from '../../app/agents/doctor.js';
import { AgentsService } from '../../app/boards/agents.service.js';
import type { Actor } from '../../protocol/actor.js';
import { Refusal } from '../../protocol/refusal.js';
import { Caller } from './caller.js';
import { OptionalText } from './fields.js';
import { orRefusal, orThrow } from './refusal.type.js';

const OptionalTexts = (description?: string) => Field(() => [String], { nullable: true, description });

@ObjectType({ isAbstract: true })
@ArgsType()
class AgentDetails {
  @OptionalText() name?: string;
  @OptionalTexts() args?: string[];
  @OptionalTexts("Names of the server's variables that it may see.") env?: string[];
  @OptionalTexts('Where it keeps its sign-in and sessions. The sandbox lets it write there.') state?: string[];
  @OptionalText('The ACP session mode in which it asks before it acts.') mode?: string;
}

@ArgsType()
class NewAgentArgs extends AgentDetails {
  @OptionalText() id?: string;
  @OptionalText() command?: string;
  @OptionalText('The whole definition, instead of the other arguments.') yaml?: string | null;
  @OptionalText('What to call `yaml` in an error.') fileName?: string | null;
}

@ObjectType()
class Agent extends AgentDetails {
  @Field() id!: string;
  @Field() command!: string;
  @OptionalText('The npm package that holds its command, at an exact version.') package?: string;
  @Field(() => Int, { nullable: true, description: 'The oldest major version of Node that runs it.' }) node?: number;
  @OptionalText('Where its command is on the server. Null if it is not installed.') path!: string | null;
  @OptionalText('Known only if Sluice installed it.') version!: string | null;
  @OptionalText('What to do, if it is missing or is not the pinned version.') advice!: string | null;
  @Field(() => [String], { description: 'The keys of the boards that use it.' }) boards!: string[];
}

@ObjectType()
class Finding {
  @Field() check!: string;
  @Field({ description: 'ok, unknown, unused or failed' }) state!: string;
  @Field() message!: string;
  @OptionalText() remedy!: string | null;
}

@ObjectType()
class Checkup {
  @Field(() => [Finding]) findings!: Finding[];
}

const AgentResult = orRefusal('AgentResult', Agent);
const CheckupResult = orRefusal('CheckupResult', Checkup);

@Resolver()
export class AgentsResolver {
  constructor(
    private readonly service: AgentsService,
    private readonly doctor: Doctor,
  ) {}

  @Query(() => [Agent])
  async agents(@Caller() actor: Actor): Promise<Agent[]> {
    return orThrow(await this.service.list(actor));
  }

  @Mutation(() => AgentResult, { description: 'Adds an agent, or replaces the one with this id.' })
  addAgent(@Caller() actor: Actor, @Args() input: NewAgentArgs): Promise<Agent | Refusal> {
    return this.service.add(actor, input);
  }

  @Mutation(() => AgentResult, { description: 'Removes an added agent. If it replaced a shipped one, that is back.' })
  removeAgent(@Caller() actor: Actor, @Args('id') id: string): Promise<Agent | Refusal> {
    return this.service.remove(actor, id);
  }

  @Mutation(() => CheckupResult, { description: 'Checks git, Postgres and the sandbox, and starts each agent.' })
  async checkup(@Caller() actor: Actor): Promise<Checkup | Refusal> {
    const findings = await this.doctor.examine(actor);
    return findings instanceof Refusal ? findings : { findings };
  }
}
