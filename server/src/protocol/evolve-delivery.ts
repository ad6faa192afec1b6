import type { Card } from './card.js';
import type { Delivery, PullRequestLink } from './delivery.js';
import type { DeliveryEvent } from './events.js';

/** What an event of the card's delivery changes. */
export function afterDeliveryEvent({ delivery, pullRequest }: Card, event: DeliveryEvent): Partial<Card> {
  const inDelivery = (change: Partial<Delivery>) => ({ delivery: delivery && { ...delivery, ...change } });
  const inLink = (change: Partial<PullRequestLink>) => ({ pullRequest: pullRequest && { ...pullRequest, ...change } });
  const order = delivery?.order;

  switch (event.type) {
    case 'delivery_ready':
      return {
        delivery: { commit: event.commit, mergeBase: event.mergeBase, waived: event.waived },
        landOnArrival: undefined,
      };
    case 'landing_wished':
      return { landOnArrival: { commit: event.commit, by: event.by } };
    case 'delivery_ordered':
      return inDelivery({ order: event.order, wait: undefined });
    case 'delivery_cancelled':
      return {
        landOnArrival: undefined,
        landWhenDone: undefined,
        ...inDelivery({ order: undefined, wait: undefined }),
      };
    case 'publishing_ended':
      return { landOnArrival: undefined, ...inDelivery({ order: undefined, wait: undefined }) };
    case 'delivery_waits':
    case 'wait_reworded':
      return inDelivery({ wait: event.wait });
    case 'delivery_goes_on':
      return inDelivery({ wait: undefined });
    case 'delivery_set_back':
      return inDelivery({ order: order && { ...order, setbacks: order.setbacks + 1 } });
    case 'delivery_retried':
      return inDelivery({ order: order && { ...order, setbacks: 0 }, wait: undefined });
    case 'published': {
      const { number, url, commit: head, described, isNew, at: publishedAt } = event;
      // A status belongs to a commit, and so outlives a closed request.
      const kept = isNew ? { status: pullRequest?.status } : pullRequest;
      return {
        ...inDelivery({ order: order && { ...order, setbacks: 0 }, wait: undefined }),
        mayPublish: undefined,
        pullRequest: { ...kept, number, url, state: 'open', head, publishedAt, described, trouble: undefined },
      };
    }
    case 'request_described':
      return inLink({ described: event.described, trouble: undefined });
    case 'status_shown':
      return inLink({ status: event.status, ...(event.status.state !== 'unknown' && { trouble: undefined }) });
    case 'upkeep_failed':
      return inLink({ trouble: event.trouble });
    case 'push_begun':
      return inDelivery({ push: event.push, wait: undefined });
    case 'push_failed':
      return inDelivery({ push: undefined });
    case 'landed':
      return { delivery: { commit: event.commit, landing: event.landing } };
  }
}
