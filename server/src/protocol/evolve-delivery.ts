import type { Card } from './card.js';
import type { Delivery } from './delivery.js';
import type { DeliveryEvent } from './events.js';

/** What an event of the card's delivery changes. */
export function afterDeliveryEvent({ delivery }: Card, event: DeliveryEvent): Partial<Card> {
  const inDelivery = (change: Partial<Delivery>) => ({ delivery: delivery && { ...delivery, ...change } });
  const order = delivery?.order;

  switch (event.type) {
    case 'delivery_ready':
      return { delivery: { commit: event.commit, mergeBase: event.mergeBase } };
    case 'landing_wished':
      return { landOnArrival: { commit: event.commit, by: event.by } };
    case 'delivery_ordered':
      return inDelivery({ order: event.order, wait: undefined });
    case 'delivery_cancelled':
      return inDelivery({ order: undefined, wait: undefined });
    case 'delivery_waits':
      return inDelivery({ wait: event.wait });
    case 'delivery_goes_on':
      return inDelivery({ wait: undefined });
    case 'delivery_set_back':
      return inDelivery({ order: order && { ...order, setbacks: order.setbacks + 1 } });
    case 'delivery_retried':
      return inDelivery({ order: order && { ...order, setbacks: 0 }, wait: undefined });
    case 'push_begun':
      return inDelivery({ push: event.push, wait: undefined });
    case 'push_failed':
      return inDelivery({ push: undefined });
    case 'landed':
      return { delivery: { commit: event.commit, landing: event.landing } };
  }
}
