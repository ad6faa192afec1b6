import { Injectable } from '@nestjs/common';
import { Calls, Unreachable } from '../../infra/team/calls.js';
import type { Actor } from '../../protocol/actor.js';
import { invalid, notFound, Refusal, unavailable } from '../../protocol/refusal.js';
import { clip } from '../../protocol/text.js';
import { MOST_TRIES } from '../../protocol/webhooks/attempt.js';
import { testEvent } from '../../protocol/webhooks/events.js';
import { FORMATS } from '../../protocol/webhooks/formats.js';
import { MessageStore, type Message } from './message.store.js';
import { WebhookSender } from './sender.js';
import { newMessageId, type NewMessage } from './subscriptions.js';
import { TargetStore, type Target } from './target.store.js';
import { WebhooksService, type TargetView } from './webhooks.service.js';

const PAGE = 50;
const STATES = ['pending', 'sent', 'failed'];
const MESSAGE_ID = /^msg_[\da-f]+$/;

export interface LogFilter {
  name?: string;
  state?: string;
  after?: string;
}

/** A test brings its event. Any other message is in the log. */
type ByHand = NewMessage | Omit<NewMessage, 'event'>;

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
  private readonly sendOnLeader;

  constructor(
    private readonly webhooks: WebhooksService,
    private readonly messages: MessageStore,
    private readonly sender: WebhookSender,
    private readonly targets: TargetStore,
    calls: Calls,
  ) {
    this.sendOnLeader = calls.defineOnLeader('webhooks.send', (message: ByHand) => this.sendHere(message));
  }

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
    return this.send({ id: newMessageId(), targetId: target.id, event });
  }

  /** A person's asking resets the cap. A test is never retried. */
  async redeliver(actor: Actor, boardId: string, id: string): Promise<MessageView | Refusal> {
    const board = await this.webhooks.open(actor, boardId);
    if (board instanceof Refusal) return board;
    const targetId = MESSAGE_ID.test(id) && (await this.messages.find({ id }))?.targetId;
    const target = board.targets.find((one) => one.id === targetId);
    if (!target) return notFound(`The log of ${board.key} has no message ${clip(id, 40)}.`);
    return this.send({ id, targetId: target.id });
  }

  async redeliverFailed(actor: Actor, boardId: string, name: string): Promise<TargetView | Refusal> {
    const target = await this.webhooks.named(actor, boardId, name);
    if (target instanceof Refusal) return target;
    await this.messages.requeueFailed(target.id);
    const view = await this.webhooks.viewOf(target);
    this.sender.wake([target.id]);
    return view;
  }

  private send(message: ByHand): Promise<MessageView | Refusal> {
    return this.sendOnLeader(message).catch((error: unknown) => {
      if (error instanceof Unreachable) return unavailable(`${error.message} The log shows whether it was sent.`);
      throw error;
    });
  }

  private async sendHere(asked: ByHand): Promise<MessageView | Refusal> {
    const target = await this.targets.find(asked.targetId);
    if (!target) return notFound('It has just been removed.');
    const message = await this.sender.sendNow(target, async () => {
      if ('event' in asked) return this.messages.addUnsent(asked);
      const logged = await this.messages.find({ id: asked.id });
      return logged && { ...logged, triesLeft: logged.cardId ? MOST_TRIES : 0 };
    });
    return message instanceof Refusal ? message : viewOf(message, target);
  }
}
