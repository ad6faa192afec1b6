import { Args, Field, Float, InputType, Mutation, ObjectType, Query, Resolver } from '@nestjs/graphql';
import { ModelService } from '../../app/agents/model.service.js';
import type { Actor } from '../../protocol/actor.js';
import type { Refusal } from '../../protocol/refusal.js';
import { CheckupResult, type Checkup } from './agents.resolver.js';
import { Caller } from './caller.js';
import { OptionalArg, OptionalInt, OptionalText } from './fields.js';
import { orRefusal, orThrow } from './refusal.type.js';

const Price = () => Field(() => Float, { nullable: true, description: 'In US dollars for a million tokens.' });

@ObjectType({ isAbstract: true })
@InputType({ isAbstract: true })
class ModelDetails {
  @Field({ description: "anthropic, openai, or compatible with OpenAI's Chat Completions" }) api!: string;
  @Field() model!: string;
  @OptionalInt('Its limit in tokens, if it is not a well-known model.') context?: number | null;
  @Price() inputPrice?: number | null;
  @Price() outputPrice?: number | null;
}

@InputType()
class ModelChoice extends ModelDetails {
  @OptionalText("By default the provider's own, or a local Ollama's.") endpoint?: string | null;
  @OptionalText('Left out, it is the stored one if the endpoint is the same. Empty, there is none.') key?:
    string | null;
}

@ObjectType({ description: "The model that Sluice's own agent calls." })
class AgentModel extends ModelDetails {
  @Field() endpoint!: string;
  @Field() hasKey!: boolean;
}

const AgentModelResult = orRefusal('AgentModelResult', AgentModel);

@Resolver()
export class ModelResolver {
  constructor(private readonly service: ModelService) {}

  @Query(() => AgentModel, { nullable: true })
  async agentModel(@Caller() actor: Actor): Promise<AgentModel | null> {
    return orThrow(await this.service.show(actor));
  }

  @Mutation(() => AgentModelResult, { description: 'For the runs that start from now on.' })
  setAgentModel(@Caller() actor: Actor, @Args('choice') choice: ModelChoice): Promise<AgentModel | Refusal> {
    return this.service.set(actor, choice);
  }

  @Mutation(() => AgentModelResult, { description: 'Deletes its key too.' })
  removeAgentModel(@Caller() actor: Actor): Promise<AgentModel | Refusal> {
    return this.service.remove(actor);
  }

  @Mutation(() => CheckupResult, { description: 'Plays one short turn on each worker, and stores nothing.' })
  testAgentModel(
    @Caller() actor: Actor,
    @OptionalArg('choice', ModelChoice, 'By default the stored one.') choice?: ModelChoice | null,
  ): Promise<Checkup | Refusal> {
    return this.service.test(actor, choice);
  }
}
