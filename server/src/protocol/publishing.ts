import { isEqual } from 'es-toolkit';
import type { BoardRules } from './board.js';
import { isShelved, type Card } from './card.js';
import { hasLanded, isPublished, type GatesStatus } from './delivery.js';
import { describedAs } from './request-text.js';
import { deliveryOf } from './settings/delivery.js';

/** How long publishing waits for the run that writes the summary. One that comes later is added then. */
const SUMMARY_PATIENCE_MS = 15 * 60_000;

/** The next thing that the forge must be told of a card, or that its order needs. Without an order, only the text follows: `describe`. */
export type Chore =
  | { do: 'status'; status: GatesStatus }
  | { do: 'await_summary'; until: number }
  | { do: 'publish' | 'describe' | 'finish' | 'cancel' };

/** It follows from the card alone, so a job that is lost or repeated changes nothing. */
export function choreOf(card: Card, board: Pick<BoardRules, 'settings'>, now: number): Chore | null {
  const { delivery, pullRequest } = card;
  if (moveToPublish(card)) return { do: deliveryOf(board).by === 'pull_request' ? 'publish' : 'cancel' };
  if ((!pullRequest && !delivery?.order) || hasLanded(card) || delivery?.push) return null;
  const [order, byRequest] = [delivery?.order, deliveryOf(board).by === 'pull_request'];
  // A forge that the board has left, and may no longer reach, holds up no push.
  if (order && !byRequest) return order.goal === 'publish' ? { do: 'cancel' } : null;
  const status = statusOwed(card);
  if (status) return { do: 'status', status };
  if (isShelved(card) || !byRequest) return null;

  if (isPublished(card)) {
    if (pullRequest?.described !== describedAs(card)) return { do: order ? 'publish' : 'describe' };
    return order?.goal === 'publish' ? { do: 'finish' } : null;
  }
  if (!order) return null;
  const until = order.at + SUMMARY_PATIENCE_MS;
  return isBeingSummarised(card) && now < until ? { do: 'await_summary', until } : { do: 'publish' };
}

/** The stored move, if it waits at the `published` gate. */
export const moveToPublish = (card: Card) =>
  card.request?.awaitsCi && card.request.publishing && !isShelved(card) ? card.request : undefined;

const isBeingSummarised = ({ run }: Card) => typeof run?.agent === 'string' && !run.wroteSection;

/** Only the request's head may be green, and only while it is the proven commit of a card in Done. */
function statusOwed({ delivery, pullRequest }: Card): GatesStatus | null {
  if (!pullRequest || pullRequest.state === 'merged') return null;
  const { head, status } = pullRequest;
  if (status && status.commit !== head && status.state !== 'pending') return { ...status, state: 'pending' };
  const wanted = { commit: head, state: head === delivery?.commit ? 'passed' : 'pending' } as const;
  return isEqual(wanted, status) ? null : wanted;
}

/** Whether the card's order, and any wait of it, is the publisher's. The merge queue has it afterwards. */
export const isPublishing = (card: Card, board: Pick<BoardRules, 'settings'>) =>
  card.delivery?.order !== undefined && choreOf(card, board, 0) !== null;

/** From when a `publish` job is owed to the card. Null if it has no chore, or only a person can set it going. */
export function publishingDue(card: Card, board: Pick<BoardRules, 'settings'>, now: number): number | null {
  const chore = choreOf(card, board, now);
  if (!chore) return null;
  const wait = card.delivery?.wait;
  if (chore.do === 'await_summary') return wait?.on === 'summary' ? chore.until : now;
  if (chore.do === 'finish' || chore.do === 'cancel') return now;
  if (moveToPublish(card)) return card.request?.publishing?.until ?? now;
  if (card.delivery?.order) {
    if (wait?.on === 'person') return null;
    return wait?.on === 'retry' ? (wait.until ?? now) : now;
  }
  const trouble = card.pullRequest?.trouble;
  return trouble && (trouble.with === 'status' || chore.do === 'describe') ? trouble.until : now;
}
