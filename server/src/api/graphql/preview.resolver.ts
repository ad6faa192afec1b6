import { Args, Field, Int, ObjectType, Query, Resolver } from '@nestjs/graphql';
import { PreviewKind } from '../../app/terminals/preview.kind.js';
import type { Actor } from '../../protocol/actor.js';
import { Caller } from './caller.js';
import { orThrow } from './refusal.type.js';

@ObjectType({ description: 'A terminal of the kind `preview`, while it runs.' })
class Preview {
  @Field(() => Int, { description: "On the machine of the card's worktree." }) port!: number;
  @Field({ description: 'For a browser on that machine, or one to which the port is forwarded.' }) url!: string;
  @Field({ description: 'Something listens there.' }) isAnswering!: boolean;
}

@Resolver()
export class PreviewResolver {
  constructor(private readonly previews: PreviewKind) {}

  @Query(() => Preview, { nullable: true, description: "The caller's own." })
  async preview(@Caller() actor: Actor, @Args('cardId') cardId: string): Promise<Preview | null> {
    return orThrow(await this.previews.of(actor, cardId));
  }
}
