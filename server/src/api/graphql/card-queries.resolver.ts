import { Args, Int, Query, Resolver, Subscription } from '@nestjs/graphql';
import { identity } from 'es-toolkit';
import { BoardJournal } from '../../app/cards/board.journal.js';
import { CardHistory } from '../../app/cards/card.history.js';
import { CardProof } from '../../app/cards/card.proof.js';
import { CardReader } from '../../app/cards/card.reader.js';
import { CardSearch } from '../../app/cards/card.search.js';
import { GateStrips } from '../../app/cards/gate.strips.js';
import { MovesService } from '../../app/cards/moves.service.js';
import type { Actor } from '../../protocol/actor.js';
import { Caller } from './caller.js';
import {
  Card,
  CardChange,
  CardPage,
  Evidence,
  Gate,
  GateStrip,
  HistoryPage,
  Move,
  Passage,
  SearchArgs,
} from './card.types.js';
import { OptionalArg } from './fields.js';
import { orThrow } from './refusal.type.js';

@Resolver()
export class CardQueriesResolver {
  constructor(
    private readonly reader: CardReader,
    private readonly search: CardSearch,
    private readonly past: CardHistory,
    private readonly proof: CardProof,
    private readonly moves: MovesService,
    private readonly strips: GateStrips,
    private readonly journal: BoardJournal,
  ) {}

  @Query(() => Card)
  async card(@Caller() actor: Actor, @Args('cardId') cardId: string): Promise<Card> {
    return orThrow(await this.reader.read(actor, cardId));
  }

  @Query(() => CardPage, { description: 'One lane in its own order, or the whole board by number.' })
  async cards(@Caller() actor: Actor, @Args() search: SearchArgs): Promise<CardPage> {
    return orThrow(await this.search.search(actor, search));
  }

  @Query(() => [Gate], { description: 'Moves nothing, and runs no check.' })
  async checkGates(
    @Caller() actor: Actor,
    @Args('cardId') cardId: string,
    @OptionalArg('targetColumnId', String) lane?: string | null,
  ): Promise<Gate[]> {
    return orThrow(await this.reader.gates(actor, cardId, lane));
  }

  @Query(() => [GateStrip], { description: 'For at most 100 cards. What git says of each may be 10 seconds old.' })
  async gateStrips(
    @Caller() actor: Actor,
    @Args('cardIds', { type: () => [String] }) cardIds: string[],
  ): Promise<GateStrip[]> {
    return orThrow(await this.strips.read(actor, cardIds));
  }

  @Query(() => Move, { description: 'Waits up to 20 seconds for a pending move.' })
  async awaitMove(
    @Caller() actor: Actor,
    @Args('cardId') cardId: string,
    @Args('requestId', { type: () => Int }) requestId: number,
  ): Promise<Move> {
    return orThrow(await this.moves.await(actor, cardId, requestId));
  }

  @Query(() => Card, { description: 'Waits up to 20 seconds for the card to be past this version.' })
  async awaitCard(
    @Caller() actor: Actor,
    @Args('cardId') cardId: string,
    @Args('version', { type: () => Int }) version: number,
  ): Promise<Card> {
    return orThrow(await this.moves.awaitChange(actor, cardId, version));
  }

  @Query(() => HistoryPage, { description: 'The newest 100 lines, or those before a cursor.' })
  async history(
    @Caller() actor: Actor,
    @Args('cardId') cardId: string,
    @OptionalArg('before', String) before?: string | null,
  ): Promise<HistoryPage> {
    return orThrow(await this.past.page(actor, cardId, before));
  }

  @Query(() => HistoryPage, { description: 'The newest 20 comments, each whole, or those before a cursor.' })
  async comments(
    @Caller() actor: Actor,
    @Args('cardId') cardId: string,
    @OptionalArg('before', String) before?: string | null,
  ): Promise<HistoryPage> {
    return orThrow(await this.past.commentPage(actor, cardId, before));
  }

  @Query(() => [Passage], { description: 'The last forward move out of each lane, oldest first.' })
  async passages(@Caller() actor: Actor, @Args('cardId') cardId: string): Promise<Passage[]> {
    return orThrow(await this.past.passages(actor, cardId));
  }

  @Query(() => [Evidence], { description: 'The newest 100 attempts, oldest first.' })
  async evidence(@Caller() actor: Actor, @Args('cardId') cardId: string): Promise<Evidence[]> {
    return orThrow(await this.proof.of(actor, cardId));
  }

  @Subscription(() => CardChange, {
    resolve: identity,
    description: "Changes to the board's cards, as they are saved.",
  })
  async cardChanged(
    @Caller() actor: Actor,
    @Args('boardId') boardId: string,
    @OptionalArg('after', String, 'The last cursor that was heard.') after?: string | null,
  ): Promise<AsyncIterator<CardChange>> {
    return orThrow(await this.journal.watch(actor, boardId, after));
  }
}
