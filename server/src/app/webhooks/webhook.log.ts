import { Injectable } from '@nestjs/common';
import type { Actor } from '../../protocol/actor.js';
import { invalid, notFound, Refusal } from '../../protocol/refusal.js';
import { clip } from '../../protocol/text.js';
import { MOST_TRIES } from '../../protocol/webhooks/attempt.js';
import { testEvent } from '../../protocol/webhooks/events.js';
import { FORMATS } from '../../protocol/webhooks/formats.js';
import { MessageStore, type Message } from './message.store.js';
import { WebhookSender } from './sender.js';
import { newMessageId } from './subscriptions.js';
import type { Target } from './target.store.js';
import { WebhooksService, type TargetView } from './webhooks.service.js';

const PAGE = 50;
const STATES = ['pending', 'sent', 'failed'];
const MESSAGE_ID = /^msg_[\da-f]+$/;

export interface LogFilter {
  name?: string;
  state?: string;
  after?: string;
}

export type MessageView = ReturnType<typeof viewOf>;

function viewOf({ id, event, cardId, at, state, dueAt, attempts }: Message, target: Target) {
  const nextAt = dueAt && target.whyOff === null ? Math.max(dueAt.getTime(), target.restsUntil?.getTime() ?? 0) : null;
  const wasShed = state === 'failed' && cardId !== null && !attempts.at(-1)?.error;
  return {
    id,
    webhook: target.name,
    type: event.type,
    card: cardId,
    at: at.toISOString(),
    state,
    error: wasShed ? 'Too many newer messages were waiting.' : (attempts.at(-1)?.error ?? null),
    nextAttemptAt: nextAt === null ? null : new Date(nextAt).toISOString(),
    attempts,
    body: FORMATS[target.format].bodyOf(event),
  };
}

/** A board's messages, for its admins to read and to send by hand. */
@Injectable()
export class WebhookLog {
  constructor(
    private readonly webhooks: WebhooksService,
    private readonly messages: MessageStore,
    private readonly sender: WebhookSender,
  ) {}

  async page(actor: Actor, boardId: string, { name, state, after }: LogFilter) {
    const board = await this.webhooks.open(actor, boardId);
    if (board instanceof Refusal) return board;
    const targets = board.targets.filter((target) => name === undefined || target.name === name);
    if (name !== undefined && targets.length === 0) return notFound(`${board.key} has no webhook ${clip(name, 60)}.`);
    if (state !== undefined && !STATES.includes(state))
      return invalid(`The state must be one of: ${STATES.join(', ')}.`);
    if (after !== undefined && !/^\d{1,18}$/.test(after)) return invalid('`after` must be the `next` of a page.');

    const seq = after === undefined ? undefined : { lt: BigInt(after) };
    const found = await this.messages.newest({ targetId: { in: targets.map(({ id }) => id) }, state, seq }, PAGE + 1);
    const messages = found
      .slice(0, PAGE)
      .flatMap((message) => targets.filter(({ id }) => id === message.targetId).map((to) => viewOf(message, to)));
    return { messages, next: found.length > PAGE ? String(found[PAGE - 1]?.seq) : null };
  }

  async test(actor: Actor, boardId: string, name: string): Promise<MessageView | Refusal> {
    const target = await this.webhooks.named(actor, boardId, name);
    if (target instanceof Refusal) return target;
    const event = testEvent(target.boardKey, actor, new Date().toISOString());
    return this.send(target, () => this.messages.addUnsent({ id: newMessageId(), targetId: target.id, event }));
  }

  /** A person's asking resets the cap. A test is never retried. */
  async redeliver(actor: Actor, boardId: string, id: string): Promise<MessageView | Refusal> {
    const board = await this.webhooks.open(actor, boardId);
    if (board instanceof Refusal) return board;
    const targetId = MESSAGE_ID.test(id) && (await this.messages.find({ id }))?.targetId;
    const target = board.targets.find((one) => one.id === targetId);
    if (!target) return notFound(`The log of ${board.key} has no message ${clip(id, 40)}.`);
    return this.send(target, async () => {
      const message = await this.messages.find({ id });
      return message && { ...message, triesLeft: message.cardId ? MOST_TRIES : 0 };
    });
  }

  async redeliverFailed(actor: Actor, boardId: string, name: string): Promise<TargetView | Refusal> {
    const target = await this.webhooks.named(actor, boardId, name);
    if (target instanceof Refusal) return target;
    await this.messages.requeueFailed(target.id);
    const view = await this.webhooks.viewOf(target);
    this.sender.wake([target.id]);
    return view;
  }

  private async send(target: Target, prepare: () => Promise<Message | null>): Promise<MessageView | Refusal> {
    const message = await this.sender.sendNow(target, prepare);
    return message instanceof Refusal ? message : viewOf(message, target);
  }
}
