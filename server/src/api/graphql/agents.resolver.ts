import {
  Args,
  ArgsType,
  Field,
  Int,
  Mutation,
  ObjectType,
  Parent,
  Query,
  ResolveField,
  Resolver,
} from '@nestjs/graphql';
import { Doctor } from '../../app/agents/doctor.js';
import { AgentsService, type AgentView } from '../../app/boards/agents.service.js';
import { AgentPauses } from '../../app/runs/agent-pauses.js';
import { AgentInstaller, isInstallable } from '../../app/setup/agent.installer.js';
import type { Actor } from '../../protocol/actor.js';
import { Refusal } from '../../protocol/refusal.js';
import { Caller } from './caller.js';
import { OptionalArg, OptionalText } from './fields.js';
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
  @OptionalText('Where its command is, on the server or on the first worker that has it. Null if it is not installed.')
  path!: string | null;
  @OptionalText('Known only if Sluice installed it.') version!: string | null;
  @OptionalText('What to do, if it is missing or is not the pinned version.') advice!: string | null;
  @Field(() => [String], { description: 'The keys of the boards that use it.' }) boards!: string[];
  @OptionalTexts('The names of the workers that have it. Null unless this is a team.') workers?: string[];
}

@ObjectType()
export class Finding {
  @Field() check!: string;
  @Field({ description: 'ok, unknown, unused or failed' }) state!: string;
  @Field() message!: string;
  @OptionalText() remedy!: string | null;
}

@ObjectType()
export class Checkup {
  @Field(() => [Finding]) findings!: Finding[];
}

@ObjectType({ description: 'An agent has reached a usage limit, on every board.' })
class AgentPause {
  @Field() until!: string;
  @Field({ description: 'What its provider said.' }) message!: string;
}

const AgentResult = orRefusal('AgentResult', Agent);
export const CheckupResult = orRefusal('CheckupResult', Checkup);

@Resolver(() => Agent)
export class AgentsResolver {
  constructor(
    private readonly service: AgentsService,
    private readonly doctor: Doctor,
    private readonly installer: AgentInstaller,
    private readonly pauses: AgentPauses,
  ) {}

  @Query(() => [Agent])
  async agents(@Caller() actor: Actor): Promise<Agent[]> {
    return orThrow(await this.service.list(actor));
  }

  @ResolveField(() => String, { nullable: true, description: 'How to sign it in.' })
  signIn(@Parent() agent: AgentView): string | undefined {
    return agent.sign_in;
  }

  @ResolveField(() => Boolean, { description: "Whether it names a package that the server's Node can run." })
  installable(@Parent() agent: AgentView): boolean {
    return isInstallable(agent);
  }

  @ResolveField(() => Boolean)
  installing(@Parent() { id }: AgentView): Promise<boolean> {
    return this.installer.isInstalling(id);
  }

  @ResolveField(() => Boolean, { description: 'Whether an admin added it. Only such a one can be removed.' })
  added(@Parent() { id }: AgentView): Promise<boolean> {
    return this.service.isAdded(id);
  }

  @ResolveField(() => AgentPause, { nullable: true })
  async pause(@Parent() { id }: AgentView): Promise<AgentPause | undefined> {
    const pause = (await this.pauses.current()).find(({ agent }) => agent === id);
    return pause && { until: new Date(pause.until).toISOString(), message: pause.message };
  }

  @Mutation(() => AgentResult, {
    description: "Installs its pinned package in the server's data folder, or in each worker's, and waits.",
  })
  installAgent(@Caller() actor: Actor, @Args('id') id: string): Promise<Agent | Refusal> {
    return this.installer.install(actor, id);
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
  async checkup(
    @Caller() actor: Actor,
    @OptionalArg('agent', String, 'Start only this one.') agent?: string | null,
  ): Promise<Checkup | Refusal> {
    const findings = await this.doctor.examine(actor, agent);
    return findings instanceof Refusal ? findings : { findings };
  }
}
