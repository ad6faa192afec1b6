import { Injectable } from '@nestjs/common';
import { JobQueue } from '../../infra/queue/job-queue.js';
import { actorOn, type Actor } from '../../protocol/actor.js';
import type { Card } from '../../protocol/card.js';
import { denyArchived, type Command } from '../../protocol/commands/command.js';
import { evolve, unbornCard } from '../../protocol/evolve.js';
import { asksAnew, stirsInbox } from '../../protocol/inbox.js';
import { jobsAfter } from '../../protocol/jobs.js';
import { conflict, Refusal } from '../../protocol/refusal.js';
import { BoardsService } from '../boards/boards.service.js';
import { jobsFor, Subscriptions } from '../webhooks/subscriptions.js';
import { CardFeed, EVERY_CARD, INBOX_TOPIC } from './card.feed.js';
import { CardStore } from './card.store.js';
import { FactGatherer } from './fact.gatherer.js';

/** Each lost round is some rival's win, so this is how many callers can write to one card at the same instant. */
const MAX_ATTEMPTS = 100;

/** A card, or the board on which a new one is to be born. */
export type Target = string | { newOn: string };

/** The one way that a card changes, whoever asks. */
@Injectable()
export class CardDoor {
  constructor(
    private readonly store: CardStore,
    private readonly boards: BoardsService,
    private readonly gatherer: FactGatherer,
    private readonly feed: CardFeed,
    private readonly queue: JobQueue,
    private readonly webhooks: Subscriptions,
  ) {}

  /** Reads, gathers facts, decides, and saves if the card is still the version that was judged. If not, starts over. */
  async submit<Answer>(
    actor: Actor,
    target: Target,
    command: Command<Answer>,
  ): Promise<{ card: Card; answer: Answer } | Refusal> {
    let askedIn: string | undefined;
    for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
      const before = await this.read(actor, target);
      if (before instanceof Refusal) return before;
      const refusal = denyArchived(before, actor, command);
      if (refusal) return refusal;
      askedIn ??= before.lane;
      const board = await this.boards.get(before.boardKey);
      const facts = await this.gatherer.gather(board, before, command.needs?.(before, board) ?? {});

      const stamp = { actor: actorOn(actor, board.key), now: Date.now() };
      const { events, answer } = command.decide({ card: before, board, facts, askedIn, ...stamp });
      if (events.length === 0) return { card: before, answer };

      const card = evolve(before, events, stamp);
      const messages = await this.webhooks.messagesFor({ before, after: card, events, ...stamp });
      const jobs = [...jobsAfter(board, before, card, stamp.now), ...jobsFor(messages)];
      const isSaved = await this.store
        .save(board, { before, after: card, events, jobs, messages, ...stamp })
        .catch((error: unknown) => {
          this.feed.doubts.publish(EVERY_CARD, board.key);
          throw error;
        });
      if (isSaved) {
        this.queue.relay(jobs);
        const change = { board, before, card, events, asksAnew: asksAnew(before, card), ...stamp };
        for (const topic of [card.id, card.boardKey, EVERY_CARD]) this.feed.publish(topic, change);
        if (stirsInbox(before, card, events)) this.feed.publish(INBOX_TOPIC, change);
        return { card, answer };
      }
    }
    return conflict('The card is changing too fast for this to be saved. Try again.');
  }

  private async read(actor: Actor, target: Target): Promise<Card | Refusal> {
    if (typeof target === 'string') return this.store.open(actor, target);
    const stamp = { actor: actorOn(actor, target.newOn), now: Date.now() };
    return unbornCard(target.newOn, await this.store.nextNumber(target.newOn), stamp);
  }
}
