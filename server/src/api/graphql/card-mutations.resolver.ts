import { Args, Int, Mutation, Resolver } from '@nestjs/graphql';
import { CardsService } from '../../app/cards/cards.service.js';
import { MovesService } from '../../app/cards/moves.service.js';
import type { Actor } from '../../protocol/actor.js';
import type { Refusal } from '../../protocol/refusal.js';
import { Caller } from './caller.js';
import { Card, CardSourceArgs, Claim, Move, MoveArgs } from './card.types.js';
import { OptionalArg } from './fields.js';
import { orRefusal } from './refusal.type.js';

const CardResult = orRefusal('CardResult', Card);
const MoveResult = orRefusal('MoveResult', Move);
const ClaimResult = orRefusal('ClaimResult', Claim);

@Resolver()
export class CardMutationsResolver {
  constructor(
    private readonly cards: CardsService,
    private readonly moves: MovesService,
  ) {}

  @Mutation(() => CardResult, { description: 'Takes title, description, priority, labels, story and plan.' })
  createCard(
    @Caller() actor: Actor,
    @Args('boardId') boardId: string,
    @Args() source: CardSourceArgs,
  ): Promise<Card | Refusal> {
    return this.cards.create(actor, boardId, source);
  }

  @Mutation(() => CardResult, { description: 'Takes what createCard does, and report, review, summary and comment.' })
  updateCard(
    @Caller() actor: Actor,
    @Args('cardId') cardId: string,
    @Args() source: CardSourceArgs,
    @OptionalArg('version', Int, 'Refuse if the card is no longer at this version.') version?: number | null,
  ): Promise<Card | Refusal> {
    return this.cards.edit(actor, cardId, source, version);
  }

  @Mutation(() => MoveResult)
  moveCard(@Caller() actor: Actor, @Args() args: MoveArgs): Promise<Move | Refusal> {
    const { cardId, targetColumnId: to, reason, position, from, wait } = args;
    return this.moves.move(actor, cardId, { to, reason, position, from }, { wait });
  }

  @Mutation(() => ClaimResult)
  claimCard(@Caller() actor: Actor, @Args('cardId') cardId: string): Promise<Claim | Refusal> {
    return this.cards.claim(actor, cardId);
  }

  @Mutation(() => CardResult, { description: "Ends the card's run or claim, and cancels its pending move." })
  stopCard(@Caller() actor: Actor, @Args('cardId') cardId: string): Promise<Card | Refusal> {
    return this.cards.stop(actor, cardId);
  }

  @Mutation(() => CardResult, { description: "Resets the card's caps, and sets it going again." })
  retryCard(@Caller() actor: Actor, @Args('cardId') cardId: string): Promise<Card | Refusal> {
    return this.cards.retry(actor, cardId);
  }

  @Mutation(() => CardResult)
  answerCard(
    @Caller() actor: Actor,
    @Args('cardId') cardId: string,
    @Args('answer') answer: string,
    @OptionalArg('questionId', Int, 'Refuse if another question is open by now.') questionId?: number | null,
  ): Promise<Card | Refusal> {
    return this.cards.answer(actor, cardId, answer, questionId);
  }
}
