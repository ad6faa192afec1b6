import { Parent, ResolveField, Resolver } from '@nestjs/graphql';
import type { BoardNews } from '../../app/cards/board.news.js';
import { GateStrips } from '../../app/cards/gate.strips.js';
import type { Actor } from '../../protocol/actor.js';
import { Caller } from './caller.js';
import { CardChange, GateStrip } from './card.types.js';

@Resolver(() => CardChange)
export class CardChangesResolver {
  constructor(private readonly strips: GateStrips) {}

  @ResolveField(() => GateStrip, {
    nullable: true,
    description: "The card's gates after an edit of its sections. Null in a replay, and if judging them takes long.",
  })
  async strip(@Caller() actor: Actor, @Parent() { card, bringsStrip }: BoardNews): Promise<GateStrip | null> {
    return card && bringsStrip ? this.strips.readIfQuick(actor, card.id) : null;
  }
}
