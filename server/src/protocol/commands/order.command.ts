import { signatureOf, SYSTEM, type Signature } from '../actor.js';
import type { BoardRules } from '../board.js';
import { isOutOfPlay, type Card } from '../card.js';
import { hasLanded, isPublished, type Order } from '../delivery.js';
import type { CardEvent } from '../events.js';
import { changeIn } from '../facts.js';
import type { GateName } from '../gates/gate.js';
import { conflict, type Refusal } from '../refusal.js';
import { deliveryOf } from '../settings/delivery.js';
import { namesCommit, short } from '../text.js';
import { accept, type Situation } from './command.js';
import { forTeammates } from './teammates.js';

// How a delivery begins: at a person's word, or by the board's settings.

const ordered = (card: Pick<Card, 'version'>, goal: Order['goal'], by: Signature, at: number): CardEvent => ({
  type: 'delivery_ordered',
  order: { id: card.version + 1, goal, by: signatureOf(by), at, setbacks: 0 },
});

/** With `seen`, only if that is the commit that would be delivered. Asking again only ends a wait that was a person's to mend. */
export const orderDelivery = (goal: Order['goal'], seen?: string | null) =>
  forTeammates(goal, undefined, ({ card, board, actor, now }) => {
    const { delivery } = card;
    if (!delivery) return conflict(`${card.id} has no proven commit. ${whenToDeliver(board, goal)}`);
    if (hasLanded(card)) return accept();
    if (typeof seen === 'string' && !namesCommit(seen, delivery.commit)) {
      return conflict(`${card.id} was proven on ${short(delivery.commit)}, not on "${short(seen)}".`);
    }
    const refusal = denyGoal(board, goal);
    if (refusal) return refusal;
    if (delivery.wait?.needsPerson && delivery.order?.goal === goal) return accept({ type: 'delivery_retried' });
    return goalsOpenTo(card, board).includes(goal) ? accept(ordered(card, goal, actor, now)) : accept();
  });

const whenToDeliver = ({ workflow }: BoardRules, goal: Order['goal']) =>
  workflow.buildLaneUpTo(workflow.last)
    ? `A card can ${goal} once it is in ${workflow.last.name}.`
    : 'Its workflow has no lane where code is written.';

export const denyGoal = (board: BoardRules, goal: Order['goal']): Refusal | undefined =>
  goal === 'publish' && deliveryOf(board).by !== 'pull_request'
    ? conflict(`${board.key} does not deliver by pull request. An admin can connect a forge in its settings.`)
    : undefined;

/** What a person could ask for that has not been asked for yet. */
export function goalsOpenTo(card: Card, board: BoardRules): Order['goal'][] {
  const { delivery } = card;
  if (!delivery || isOutOfPlay(card) || delivery.order?.goal === 'land') return [];
  return delivery.order || isPublished(card) || denyGoal(board, 'publish') ? ['land'] : ['publish', 'land'];
}

/** A card has come into Done. A pull request that is open goes on following the card, as it was asked to. */
export function beginDelivery({ card, board, facts, now }: Situation, commit: string, waived: GateName[]): CardEvent[] {
  const ready = { type: 'delivery_ready', commit, mergeBase: changeIn(facts)?.mergeBase, waived } as const;
  const { by, start } = deliveryOf(board);
  if (card.landOnArrival?.commit === commit) return [ready, ordered(card, 'land', card.landOnArrival.by, now)];
  if (card.landWhenDone) return [ready, ordered(card, 'land', card.landWhenDone, now)];
  if (start === 'land') return [ready, ordered(card, 'land', SYSTEM, now)];
  const publishes = by === 'pull_request' && (start === 'publish' || card.pullRequest?.state === 'open');
  return publishes ? [ready, ordered(card, 'publish', SYSTEM, now)] : [ready];
}

export const cancelOrder = ({ delivery, landOnArrival, landWhenDone }: Card, why: string): CardEvent[] =>
  (delivery?.order ?? landOnArrival ?? (delivery?.landing ? undefined : landWhenDone))
    ? [{ type: 'delivery_cancelled', why }]
    : [];
