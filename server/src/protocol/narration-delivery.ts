import type { Progress } from './card.js';
import { isPublished, type Delivery, type Landing } from './delivery.js';
import type { DeliveryEvent } from './events.js';
import { clip, short } from './text.js';

/** A line of the card's history, or null for an event that is only bookkeeping. */
export function narrateDelivery(event: DeliveryEvent, name: string): string | null {
  switch (event.type) {
    case 'landing_wished':
      return `${name} asked for ${short(event.commit)} to land once the card is done.`;
    case 'delivery_ordered':
      return `${event.order.by.name} ${event.order.goal === 'land' ? 'put the card in the merge queue' : 'asked for a pull request'}.`;
    case 'delivery_cancelled':
      return `The delivery was cancelled. ${event.why}`;
    case 'delivery_waits':
      return `The delivery waits. ${event.wait.message}`;
    case 'delivery_retried':
      return `${name} set the delivery going again.`;
    case 'published':
      return `Sluice ${event.isNew ? 'opened' : 'updated'} pull request #${event.number}, with ${short(event.commit)}.`;
    case 'upkeep_failed':
      return event.trouble.tries > 1
        ? null
        : `The pull request's ${event.trouble.with} is out of date, and Sluice keeps trying. ${event.cause}`;
    case 'landed':
      return narrateLanding(event.landing);
    case 'delivery_ready':
    case 'wait_reworded':
    case 'delivery_goes_on':
    case 'delivery_set_back':
    case 'request_described':
    case 'status_shown':
    case 'publishing_ended':
    case 'push_begun':
    case 'push_failed':
      return null;
  }
}

function narrateLanding({ commit, method, by, unproven }: Landing): string {
  const how = method === 'hand' ? `${by} merged it by hand, as` : 'The card landed as';
  return `${how} ${short(commit)}.${unproven ? ` It is unproven: ${unproven}` : ''}`;
}

/** One line on where the delivery stands. */
export function activityOfDelivery(card: Progress, delivery: Delivery, board: { paused: boolean }): string {
  const { commit, order, wait, landing } = delivery;
  if (landing) return `Landed${landing.unproven ? ', unproven,' : ''} as ${short(landing.commit)}`;
  if (wait) return clip(wait.message, 200);
  if (order && board.paused) return 'Waiting for the board to be resumed';
  if (order) return order.goal === 'land' ? 'In the merge queue' : 'Publishing the pull request';
  if (isPublished(card)) return `Pull request #${card.pullRequest?.number} is open`;
  return `${card.waivers.length > 0 ? 'Done, with a waiver,' : 'Proven'} on ${short(commit)}`;
}
