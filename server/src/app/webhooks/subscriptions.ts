import { randomBytes } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { uniq } from 'es-toolkit';
import { Config } from '../../infra/config/config.js';
import { serverMask } from '../../infra/fault-log.js';
import type { Stamp } from '../../protocol/events.js';
import type { Job } from '../../protocol/jobs.js';
import { wants } from '../../protocol/webhooks/event-types.js';
import { webhookEventsOf, type Change, type WebhookEvent } from '../../protocol/webhooks/events.js';
import { SecretStore } from '../boards/secret.store.js';
import { TargetStore } from './target.store.js';

/** One event, for one target. Its id is the `webhook-id` of every attempt. */
export interface NewMessage {
  id: string;
  targetId: string;
  event: WebhookEvent;
}

export const newMessageId = () => `msg_${randomBytes(12).toString('hex')}`;

export function jobsFor(messages: NewMessage[]): Job[] {
  const targetIds = uniq(messages.map(({ targetId }) => targetId));
  return messages.slice(0, 1).map(({ id }) => ({ kind: 'webhook', id: `webhook-${id}`, targetIds }));
}

/** Tells the door which messages to save with a change. */
@Injectable()
export class Subscriptions {
  constructor(
    private readonly targets: TargetStore,
    private readonly secrets: SecretStore,
    private readonly config: Config,
  ) {}

  async messagesFor(change: Change & Stamp): Promise<NewMessage[]> {
    const { boardKey } = change.after;
    const listeners = await this.targets.listenersOn(boardKey);
    if (listeners.length === 0) return [];

    const mask = serverMask.and(await this.secrets.maskOf(boardKey));
    const timestamp = new Date(change.now).toISOString();
    return webhookEventsOf(change, timestamp, this.config.publicUrl?.href).flatMap((event) => {
      const { card, message } = event.data;
      // A person's words are not censored on their way into a card.
      const data = {
        ...event.data,
        card: card && { ...card, title: mask.text(card.title) },
        message: mask.text(message),
      };
      return listeners
        .filter(({ events }) => wants(events, event.type))
        .map(({ id }) => ({ id: newMessageId(), targetId: id, event: { ...event, data } }));
    });
  }
}
