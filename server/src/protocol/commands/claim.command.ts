import { isPerson, isTeammate, signatureOf } from '../actor.js';
import { authorsOf, closeCustody, needsTipToHold, needsToCloseCustody, takeCustody } from '../authorship.js';
import { hasLapsed, holds, liveRun, type Card } from '../card.js';
import { hasLanded } from '../delivery.js';
import type { CardEvent } from '../events.js';
import { isGoal } from '../graph/links.js';
import { conflict, forbidden, unavailable, type Refusal } from '../refusal.js';
import { accept, refuse, type Command, type Situation } from './command.js';
import { endRun, newRun, restaff } from './staffing.js';

/** A claim lapses this long after its holder last claimed or wrote. */
export const CLAIM_MS = 60 * 60_000;

/** Waits that a claim would otherwise lift. */
const PERSONS_ALONE = ['cap', 'budget', 'stopped', 'imported', 'split'] as const;

/** Takes the card's present lane, as a run would. Answers whether the claim is new. */
export const claimCard: Command<Refusal | { isNew: boolean }> = {
  needs: (card, board) => ({ tip: needsTipToHold(card, board, 'claim') }),
  decide(situation) {
    const { card, board, actor, now } = situation;
    const renewed = holds(card, actor, now) ? renewal(card, now) : [];
    if (renewed.length > 0) return { events: renewed, answer: { isNew: false } };
    const refusal = denyClaim(situation);
    if (refusal) return refuse('claim', refusal);
    const custody = takeCustody(situation, 'claim', actor.id);
    if (!custody) return refuse('claim', unavailable("A fault of the machine: git cannot read the card's branch."));

    const run = newRun(card, board.workflow.lane(card.lane), null);
    const claim = { ...run, state: 'running', holder: signatureOf(actor), expiresAt: now + CLAIM_MS } as const;
    const events: CardEvent[] = [
      ...endRun(card, card.run?.state === 'queued' ? 'superseded' : 'lapsed'),
      { type: 'claimed', run: claim },
      ...custody,
    ];
    return { events, answer: { isNew: true } };
  },
};

export const lapseClaim: Command<undefined> = {
  needs: needsToCloseCustody,
  decide({ card, board, facts, now }) {
    if (!card.run || !hasLapsed(card.run, now)) return accept();
    return accept(...endRun(card, 'lapsed'), ...closeCustody(card, facts), ...restaff(card, board));
  },
};

export const renewal = ({ run }: Card, now: number): CardEvent[] =>
  run?.expiresAt ? [{ type: 'claim_renewed', expiresAt: now + CLAIM_MS }] : [];

export const denyReviewer = ({ card, facts, actor }: Situation): Refusal | undefined =>
  authorsOf(card, facts).includes(actor.id)
    ? forbidden(
        `Someone else must review this change. ${actor.name} built or reported it, or held the card while its branch changed.`,
        'review',
      )
    : undefined;

export const waitOfPerson = ({ attention }: Card) =>
  attention && PERSONS_ALONE.some((reason) => reason === attention.reason) ? attention : undefined;

function denyClaim(situation: Situation): Refusal | undefined {
  const { card, board } = situation;
  const isReview = board.workflow.lane(card.lane).writes.includes('review');
  return denyTaking(situation) ?? (isReview ? denyReviewer(situation) : undefined);
}

export function denyTaking({
  card,
  board,
  actor,
  now,
}: Pick<Situation, 'card' | 'board' | 'actor' | 'now'>): Refusal | undefined {
  if (actor.role !== 'agent' && !isTeammate(actor)) return forbidden(`The role ${actor.role} cannot claim cards.`);
  if (actor.cardId !== null) return forbidden('This token came with its claim, and can make no other.');

  if (card.pausedBy !== undefined) return conflict(`${card.pausedBy} has paused the card. Take another.`);

  if (isGoal(card)) return conflict(`${card.id} is a goal. Take one of its sub-cards.`);

  const holder = liveRun(card, now)?.holder;
  if (holder) return conflict(`${holder.name} holds the card.`);

  const lane = board.workflow.lane(card.lane);
  if (hasLanded(card) && !board.workflow.isLast(lane)) return conflict('The card has landed. Take another.');
  const blockedByPerson = lane.holding && card.handoff !== null && isPerson(card.handoff.by);
  const onHold = blockedByPerson || waitOfPerson(card) !== undefined;
  return onHold && !isTeammate(actor) ? conflict('The card waits for a person. Take another.') : undefined;
}
