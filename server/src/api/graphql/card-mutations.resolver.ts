import { Args, Int, Mutation, Resolver } from '@nestjs/graphql';
import { ArtifactsService } from '../../app/cards/artifacts.service.js';
import { CardsService } from '../../app/cards/cards.service.js';
import { Claims } from '../../app/cards/claims.js';
import { MovesService } from '../../app/cards/moves.service.js';
import type { Actor } from '../../protocol/actor.js';
import type { Refusal } from '../../protocol/refusal.js';
import { Caller } from './caller.js';
import { Artifact, Card, CardSourceArgs, Claim, Move, MoveArgs, WaiverArgs } from './card.types.js';
import { Json, OptionalArg } from './fields.js';
import { orRefusal } from './refusal.type.js';

export const CardResult = orRefusal('CardResult', Card);
const MoveResult = orRefusal('MoveResult', Move);
const ClaimResult = orRefusal('ClaimResult', Claim);
const ArtifactResult = orRefusal('ArtifactResult', Artifact);

const BASE =
  'The edited fields, as you read them. Only your changes to them are saved, so changes by others stay. ' +
  'Refuse if someone else has changed the same value.';

const PROVEN = 'Refuse unless this is the commit that was proven.';

const waiverIn = ({ name, isMetric }: WaiverArgs) => ({ kind: isMetric ? 'metric' : 'gate', name }) as const;

@Resolver()
export class CardMutationsResolver {
  constructor(
    private readonly cards: CardsService,
    private readonly claims: Claims,
    private readonly moves: MovesService,
    private readonly artifacts: ArtifactsService,
  ) {}

  @Mutation(() => CardResult, {
    description: 'Takes title, description, priority, labels, repository or repositories, story and plan.',
  })
  createCard(
    @Caller() actor: Actor,
    @Args('boardId') boardId: string,
    @Args() source: CardSourceArgs,
  ): Promise<Card | Refusal> {
    return this.cards.create(actor, boardId, source);
  }

  @Mutation(() => CardResult, {
    description: 'Takes what createCard does, and report, review, summary, comment and custom sections.',
  })
  updateCard(
    @Caller() actor: Actor,
    @Args('cardId') cardId: string,
    @Args() source: CardSourceArgs,
    @OptionalArg('version', Int, 'Refuse if the card is no longer at this version.') version?: number | null,
    @OptionalArg('base', Json, BASE) base?: unknown,
  ): Promise<Card | Refusal> {
    return this.cards.edit(actor, cardId, source, { version, base });
  }

  @Mutation(() => MoveResult, {
    description: 'Moves the card if its gates are met, and otherwise gives each that is not.',
  })
  moveCard(@Caller() actor: Actor, @Args() args: MoveArgs): Promise<Move | Refusal> {
    const { cardId, targetColumnId: to, reason, position, after, from, wait } = args;
    return this.moves.move(actor, cardId, { to, reason, position, after, from }, { wait });
  }

  @Mutation(() => ClaimResult, {
    description: 'Takes the card to work on it, and gives its worktree, branch and brief.',
  })
  claimCard(@Caller() actor: Actor, @Args('cardId') cardId: string): Promise<Claim | Refusal> {
    return this.claims.claim(actor, cardId);
  }

  @Mutation(() => CardResult, {
    description: "Ends the card's run or claim, and cancels its pending move and its delivery.",
  })
  stopCard(
    @Caller() actor: Actor,
    @Args('cardId') cardId: string,
    @OptionalArg('keepOrder', Boolean, 'Let a delivery that has been ordered go on.') keepOrder?: boolean | null,
  ): Promise<Card | Refusal> {
    return this.cards.stop(actor, cardId, keepOrder);
  }

  @Mutation(() => CardResult, { description: 'Takes back an order to land or publish. A run in Done goes on.' })
  cancelDelivery(@Caller() actor: Actor, @Args('cardId') cardId: string): Promise<Card | Refusal> {
    return this.cards.cancelDelivery(actor, cardId);
  }

  @Mutation(() => CardResult, { description: "Resets the card's caps, and sets it going again." })
  retryCard(@Caller() actor: Actor, @Args('cardId') cardId: string): Promise<Card | Refusal> {
    return this.cards.retry(actor, cardId);
  }

  @Mutation(() => CardResult, { description: 'Gives the card to a person, or to nobody.' })
  assignCard(
    @Caller() actor: Actor,
    @Args('cardId') cardId: string,
    @OptionalArg('personId', String, 'One of Board.people, or null for nobody.') personId?: string | null,
  ): Promise<Card | Refusal> {
    return this.cards.assign(actor, cardId, personId ?? null);
  }

  @Mutation(() => CardResult, { description: "Ends the card's run or claim, and begins nothing until it is resumed." })
  pauseCard(@Caller() actor: Actor, @Args('cardId') cardId: string): Promise<Card | Refusal> {
    return this.cards.setPaused(actor, cardId, true);
  }

  @Mutation(() => CardResult, { description: 'The card goes on where it was. Its caps are not reset.' })
  resumeCard(@Caller() actor: Actor, @Args('cardId') cardId: string): Promise<Card | Refusal> {
    return this.cards.setPaused(actor, cardId, false);
  }

  @Mutation(() => CardResult, { description: "Ends the card's work, and takes it off the board." })
  archiveCard(@Caller() actor: Actor, @Args('cardId') cardId: string): Promise<Card | Refusal> {
    return this.cards.setArchived(actor, cardId, true);
  }

  @Mutation(() => CardResult, { description: 'Puts an archived card back as it was, if its lane has room.' })
  restoreCard(@Caller() actor: Actor, @Args('cardId') cardId: string): Promise<Card | Refusal> {
    return this.cards.setArchived(actor, cardId, false);
  }

  @Mutation(() => CardResult, { description: "Cuts the run's turn short, and is its next prompt." })
  messageCard(
    @Caller() actor: Actor,
    @Args('cardId') cardId: string,
    @Args('text') text: string,
  ): Promise<Card | Refusal> {
    return this.cards.message(actor, cardId, text);
  }

  @Mutation(() => CardResult, {
    description: "A person's approval of the card's commit, or with no argument, of whatever the card asks about.",
  })
  approveCard(
    @Caller() actor: Actor,
    @Args('cardId') cardId: string,
    @OptionalArg('commit', String, 'Refuse if the card is no longer at this commit.') commit?: string | null,
    @OptionalArg('land', Boolean, 'Also land that commit, as soon as the card is in Done.') land?: boolean | null,
  ): Promise<Card | Refusal> {
    return land ? this.cards.approveAndLand(actor, cardId, commit) : this.cards.approve(actor, cardId, commit);
  }

  @Mutation(() => CardResult, { description: 'Puts a Done card in the merge queue.' })
  landCard(
    @Caller() actor: Actor,
    @Args('cardId') cardId: string,
    @OptionalArg('commit', String, PROVEN) commit?: string | null,
  ): Promise<Card | Refusal> {
    return this.cards.deliver(actor, cardId, 'land', commit);
  }

  @Mutation(() => CardResult, { description: "Pushes a Done card's commit to the forge, and opens its pull request." })
  publishCard(
    @Caller() actor: Actor,
    @Args('cardId') cardId: string,
    @OptionalArg('commit', String, PROVEN) commit?: string | null,
  ): Promise<Card | Refusal> {
    return this.cards.deliver(actor, cardId, 'publish', commit);
  }

  @Mutation(() => CardResult, { description: 'For an admin. It holds for this card until it is revoked.' })
  waive(@Caller() actor: Actor, @Args() args: WaiverArgs, @Args('reason') reason: string): Promise<Card | Refusal> {
    return this.cards.waive(actor, args.cardId, { ...waiverIn(args), reason });
  }

  @Mutation(() => CardResult)
  revokeWaiver(@Caller() actor: Actor, @Args() args: WaiverArgs): Promise<Card | Refusal> {
    return this.cards.revokeWaiver(actor, args.cardId, waiverIn(args));
  }

  @Mutation(() => ArtifactResult, { description: "Binds a screenshot or log in the card's worktree to its commit." })
  attachArtifact(
    @Caller() actor: Actor,
    @Args('cardId') cardId: string,
    @Args('kind') kind: string,
    @Args('path') path: string,
  ): Promise<Artifact | Refusal> {
    return this.artifacts.attach(actor, cardId, { kind, path });
  }

  @Mutation(() => CardResult, { description: "Answers the card's open question." })
  answerCard(
    @Caller() actor: Actor,
    @Args('cardId') cardId: string,
    @Args('answer') answer: string,
    @OptionalArg('questionId', Int, 'Refuse if another question is open by now.') questionId?: number | null,
  ): Promise<Card | Refusal> {
    return this.cards.answer(actor, cardId, answer, questionId);
  }
}
