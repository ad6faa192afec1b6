import { Args, ArgsType, Field, Mutation, Query, Resolver } from '@nestjs/graphql';
import { Adopter } from '../../app/adoption/adopter.js';
import type { Actor } from '../../protocol/actor.js';
import { AdoptionPreview } from './adoption.types.js';
import { Caller } from './caller.js';
import { CardResult } from './card-mutations.resolver.js';
import { OptionalText } from './fields.js';
import { orThrow } from './refusal.type.js';

@ArgsType()
class AdoptArgs {
  @Field({ description: "The session's." }) key!: string;
  @Field() boardId!: string;
  @OptionalText("Instead of the session's own. An empty one takes no commits.") branch?: string | null;
  @OptionalText("Without it, the first of the board's that has the work.") repository?: string | null;
  @OptionalText() title?: string | null;
  @OptionalText("Instead of the session's first prompt.") description?: string | null;
}

@Resolver()
export class AdoptionResolver {
  constructor(private readonly adopter: Adopter) {}

  @Query(() => AdoptionPreview, { description: "It copies nothing from the session's folder." })
  async adoptionPreview(@Caller() actor: Actor, @Args() args: AdoptArgs): Promise<AdoptionPreview> {
    return orThrow(await this.adopter.preview(actor, args));
  }

  @Mutation(() => CardResult, {
    description: "Makes a card in the first lane, from your session's first prompt and the commits of its branch.",
  })
  adoptAgentSession(@Caller() actor: Actor, @Args() args: AdoptArgs) {
    return this.adopter.adopt(actor, args);
  }
}
