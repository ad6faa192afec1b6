import { isEqual } from 'es-toolkit';
import { needsToCloseCustody } from '../authorship.js';
import type { Card } from '../card.js';
import { hasLanded, isSameWait, type Landing, type Order, type Wait } from '../delivery.js';
import type { CardEvent } from '../events.js';
import { clip } from '../text.js';
import { accept, type Command, type Situation } from './command.js';
import { decideMove } from './move.command.js';
import { laneToMend } from './send-back.command.js';
import { endWork } from './staffing.js';

// How an order goes on, whether it is to publish or to land. No interface offers these commands.

/** How often an order is tried again by itself, after the base has moved first or the machine has failed. */
export const MAX_SETBACKS = 6;

/** From 2 seconds to half an hour, so that the tries outlast an outage of 45 minutes. */
export const pauseAfter = (setbacks: number) => 2000 * 4 ** setbacks;

export type Obstacle = Omit<Wait, 'reason'>;

/** The work that came to this was for one order. If that has been cancelled meanwhile, nothing follows from it. */
export const forOrder = (
  orderId: number,
  decide: (situation: Situation, order: Order) => CardEvent[],
): Command<undefined> => ({
  needs: needsToCloseCustody,
  decide(situation) {
    const order = situation.card.delivery?.order;
    return order?.id === orderId ? accept(...decide(situation, order)) : accept();
  },
});

export function waitOn({ delivery }: Card, obstacle: Obstacle | null): CardEvent[] {
  const wait = obstacle && ({ reason: 'delivery', ...obstacle } as const);
  if (isEqual(wait, delivery?.wait ?? null)) return [];
  if (!wait) return [{ type: 'delivery_goes_on' }];
  return [{ type: isSameWait(wait, delivery?.wait) ? 'wait_reworded' : 'delivery_waits', wait }];
}

/** Null ends the wait. Saying the same again changes nothing. */
export const holdDelivery = (orderId: number, obstacle: Obstacle | null) =>
  forOrder(orderId, ({ card }) => waitOn(card, obstacle));

/** The try came to nothing, and another may do better: after a pause that grows each time, or `atOnce`. */
export function setback({ card, now }: Situation, { setbacks }: Order, cause: string, atOnce = false): CardEvent[] {
  const counted = { type: 'delivery_set_back' } as const;
  const message = clip(cause, 2000);
  if (setbacks >= MAX_SETBACKS) {
    const givenUp = `${message}\nSluice has tried ${setbacks + 1} times. Once that is mended, retry the card.`;
    return [counted, ...waitOn(card, { on: 'person', message: givenUp, needsPerson: true })];
  }
  const until = now + pauseAfter(setbacks);
  return [counted, ...waitOn(card, atOnce ? null : { on: 'retry', message, needsPerson: false, until })];
}

export const reportSetback = (orderId: number, cause: string, { atOnce = false } = {}) =>
  forOrder(orderId, (situation, order) => setback(situation, order, cause, atOnce));

/** Sends the card to where its code is written. That counts against its send-backs, so the round trip has a cap. */
export function returnToMend(situation: Situation, reason: string): CardEvent[] {
  const { card, board } = situation;
  const lane = laneToMend(board.workflow, card);
  const move = lane && decideMove(situation, { to: lane.id, reason });
  if (move?.answer.outcome === 'moved') return move.events;
  return waitOn(card, { on: 'person', message: clip(reason, 2000), needsPerson: true });
}

/**
 * The base holds the card's change. `commit` is the card's own commit that went in. A card that was merged by hand
 * before it reached Done stays in its lane, since Done is entered only through its gates, and all work on it ends.
 */
export function landed(situation: Situation, commit: string, landing: Landing): CardEvent[] {
  const { card, board } = situation;
  if (hasLanded(card)) return [];
  const event = { type: 'landed', commit, landing } as const;
  if (board.workflow.isLast(board.workflow.lane(card.lane))) return [event];
  return [...endWork(situation, 'The card has landed.'), { type: 'work_ended' }, event];
}
