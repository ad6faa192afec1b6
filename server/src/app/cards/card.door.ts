import { Injectable } from '@nestjs/common';
import { JobQueue } from '../../infra/queue/job-queue.js';
import { actorOn, SYSTEM, type Actor } from '../../protocol/actor.js';
import type { Card } from '../../protocol/card.js';
import { denyArchived, type Command } from '../../protocol/commands/command.js';
import { refitCard } from '../../protocol/commands/refit.command.js';
import { evolve, unbornCard } from '../../protocol/evolve.js';
import { asksAnew, stirsInbox } from '../../protocol/inbox.js';
import { jobsAfter } from '../../protocol/jobs.js';
import { conflict, Refusal } from '../../protocol/refusal.js';
import type { Board } from '../boards/board.js';
import { BoardsService } from '../boards/boards.service.js';
import { jobsFor, Subscriptions } from '../webhooks/subscriptions.js';
import { CardFeed, EVERY_CARD, INBOX_TOPIC } from './card.feed.js';
import type { Save } from './card.statement.js';
import { CardStore } from './card.store.js';
import { FactGatherer } from './fact.gatherer.js';

/** Each lost round is some rival's win, so this is how many callers can write to one card at the same instant. */
const MAX_ATTEMPTS = 100;

/** A card, or the board on which a new one is to be born. */
export type Target = string | { newOn: string };

interface Outcome<Answer> {
  card: Card;
  answer: Answer;
}

/** The one way that a card changes, whoever asks. */
@Injectable()
export class CardDoor {
  private readonly saving = new Set<Promise<boolean>>();

  constructor(
    private readonly store: CardStore,
    private readonly boards: BoardsService,
    private readonly gatherer: FactGatherer,
    private readonly feed: CardFeed,
    private readonly queue: JobQueue,
    private readonly webhooks: Subscriptions,
  ) {}

  /** Reads, gathers facts, decides, and saves if the card is still the version that was judged. If not, starts over. */
  async submit<Answer>(actor: Actor, target: Target, command: Command<Answer>): Promise<Outcome<Answer> | Refusal> {
    let askedIn: string | undefined;
    for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
      const before = await this.read(actor, target);
      if (before instanceof Refusal) return before;
      const refusal = denyArchived(before, actor, command);
      if (refusal) return refusal;
      askedIn ??= before.lane;
      const board = await this.boards.of(before);
      const { change } = board;
      if (change && before.version > 0 && before.workflowRevision !== change.revision) {
        await this.attempt(SYSTEM, board, before, refitCard(change), askedIn);
        continue;
      }
      const card = change ? { ...before, workflowRevision: change.revision } : before;
      const outcome = await this.attempt(actor, board, card, command, askedIn);
      if (outcome) return outcome;
    }
    return conflict('The card is changing too fast for this to be saved. Try again.');
  }

  /** Waits for the saves that are on their way to the database. */
  async settled(): Promise<void> {
    await Promise.allSettled(this.saving);
  }

  /** Undefined if the card or its workflow has changed meanwhile. */
  private async attempt<Answer>(
    actor: Actor,
    board: Board,
    before: Card,
    command: Command<Answer>,
    askedIn: string,
  ): Promise<Outcome<Answer> | undefined> {
    const facts = await this.gatherer.gather(board, before, command.needs?.(before, board) ?? {});

    const stamp = { actor: actorOn(actor, board.key), now: Date.now() };
    const { events, answer } = command.decide({ card: before, board, facts, askedIn, ...stamp });
    if (events.length === 0) return { card: before, answer };

    const card = evolve(before, events, stamp);
    const messages = await this.webhooks.messagesFor({ before, after: card, events, ...stamp });
    const jobs = [...jobsAfter(board, before, card, stamp.now), ...jobsFor(messages)];
    if (!(await this.save(board, { before, after: card, events, jobs, messages, ...stamp }))) return undefined;

    this.queue.relay(jobs);
    const change = { board, before, card, events, asksAnew: asksAnew(before, card), ...stamp };
    for (const topic of [card.id, card.boardKey, EVERY_CARD]) this.feed.publish(topic, change);
    if (stirsInbox(before, card, events)) this.feed.publish(INBOX_TOPIC, change);
    return { card, answer };
  }

  /** No save begins under a workflow that has been replaced, and `settled` sees each one that began before. */
  private async save(board: Board, save: Save): Promise<boolean> {
    if (this.boards.latest(board).workflowState.revision !== board.workflowState.revision) return false;
    const saving = this.store.save(board, save);
    this.saving.add(saving);
    try {
      return await saving;
    } catch (error) {
      this.feed.doubts.publish(EVERY_CARD, board.key);
      throw error;
    } finally {
      this.saving.delete(saving);
    }
  }

  private async read(actor: Actor, target: Target): Promise<Card | Refusal> {
    if (typeof target === 'string') return this.store.open(actor, target);
    const stamp = { actor: actorOn(actor, target.newOn), now: Date.now() };
    return unbornCard(target.newOn, await this.store.nextNumber(target.newOn), stamp);
  }
}
