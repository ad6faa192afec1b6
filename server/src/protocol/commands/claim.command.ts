import { isPerson, isTeammate, signatureOf } from '../actor.js';
import type { BoardRules } from '../board.js';
import { hasLapsed, holds, liveRun, type Card } from '../card.js';
import type { CardEvent } from '../events.js';
import { changeIn, type Needs } from '../facts.js';
import { conflict, forbidden, type Refusal } from '../refusal.js';
import { placeOnPath } from '../route.js';
import { short } from '../text.js';
import { accept, refuse, type Command, type Situation } from './command.js';
import { endRun, newRun, staff } from './staffing.js';

/** A claim lapses this long after its holder last claimed or wrote. */
export const CLAIM_MS = 60 * 60_000;

/** Takes the card's present lane, as a run would. Answers whether the claim is new. */
export const claimCard: Command<Refusal | { isNew: boolean }> = {
  needs: needsToHold,
  decide(situation) {
    const { card, board, actor, now } = situation;
    const renewed = holds(card, actor, now) ? renewal(card, now) : [];
    if (renewed.length > 0) return { events: renewed, answer: { isNew: false } };
    const refusal = denyClaim(situation);
    if (refusal) return refuse('claim', refusal);

    const run = newRun(card, board.workflow.lane(card.lane), null);
    const claim = { ...run, state: 'running', holder: signatureOf(actor), expiresAt: now + CLAIM_MS } as const;
    const events: CardEvent[] = [
      ...endRun(card, card.run?.state === 'queued' ? 'superseded' : 'lapsed'),
      { type: 'claimed', run: claim },
      ...noteHolder(situation, actor.id),
    ];
    return { events, answer: { isNew: true } };
  },
};

export const lapseClaim: Command<undefined> = {
  decide({ card, board, now }) {
    if (!card.run || !hasLapsed(card.run, now)) return accept();
    return accept(...endRun(card, 'lapsed'), ...staff(card, board, board.workflow.lane(card.lane)));
  },
};

export const renewal = ({ run }: Card, now: number): CardEvent[] =>
  run?.expiresAt ? [{ type: 'claim_renewed', expiresAt: now + CLAIM_MS }] : [];

export function needsToHold(card: Card, { workflow }: BoardRules): Needs {
  const lane = placeOnPath(workflow, card);
  return { work: !lane.builds && (lane.writes.includes('review') || workflow.buildLaneUpTo(lane) !== undefined) };
}

/** Records what the review gate must later know about whoever takes the card now. */
export function noteHolder({ card, board, facts }: Situation, id: string): CardEvent[] {
  if (placeOnPath(board.workflow, card).builds) return [{ type: 'builder_noted', id }];
  // Where the commit cannot be read, the empty one is noted, which no later commit matches.
  return needsToHold(card, board).work ? [{ type: 'reviewer_noted', id, commit: changeIn(facts)?.commit ?? '' }] : [];
}

export function denyReviewer({ card, facts, actor }: Situation): Refusal | undefined {
  if (card.builders.includes(actor.id)) {
    return forbidden(`${actor.name} worked on this change, so someone else must review it.`, 'review');
  }
  const [handed, commit] = [card.reviewers[actor.id], changeIn(facts)?.commit];
  if (handed === undefined || commit === undefined || handed === commit) return undefined;
  return forbidden(
    `The branch moved to ${short(commit)} after ${actor.name} took the card for review, so that commit may be the ` +
      "reviewer's own work. Send the card back, and it is reviewed again when it returns.",
    'review',
  );
}

function denyClaim(situation: Situation): Refusal | undefined {
  const { card, board, actor, now } = situation;
  if (actor.role !== 'agent' && !isTeammate(actor)) return forbidden(`A ${actor.role} token cannot claim cards.`);

  const holder = liveRun(card, now)?.holder;
  if (holder) return conflict(`${holder.name} holds the card.`);

  const lane = board.workflow.lane(card.lane);
  const blockedByPerson = lane.holding && card.handoff !== null && isPerson(card.handoff.by);
  const onHold = blockedByPerson || card.attention?.reason === 'cap' || card.attention?.reason === 'stopped';
  if (onHold && !isTeammate(actor)) return conflict('The card waits for a person. Take another.');
  return lane.writes.includes('review') && card.builders.includes(actor.id) ? denyReviewer(situation) : undefined;
}
