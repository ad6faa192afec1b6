import { Injectable } from '@nestjs/common';
import { range } from 'es-toolkit';
import { Outage } from '../../infra/outage.js';
import { Disk } from '../../infra/disk.js';
import { JobQueue } from '../../infra/queue/job-queue.js';
import { Calls } from '../../infra/team/calls.js';
import { actorOn, SYSTEM, type Actor } from '../../protocol/actor.js';
import type { Card } from '../../protocol/card.js';
import { denyArchived, type Command, type Step } from '../../protocol/commands/command.js';
import { refitCard } from '../../protocol/commands/refit.command.js';
import type { CardEvent, Stamp } from '../../protocol/events.js';
import { evolve, unbornCard } from '../../protocol/evolve.js';
import { jobsAfter } from '../../protocol/jobs.js';
import { conflict, Refusal } from '../../protocol/refusal.js';
import type { Board } from '../boards/board.js';
import { BoardsService } from '../boards/boards.service.js';
import { jobsFor, Subscriptions } from '../webhooks/subscriptions.js';
import { CardFeed } from './card.feed.js';
import type { Save } from './card.statement.js';
import { CardStore } from './card.store.js';
import { FactGatherer } from './fact.gatherer.js';

/** Each lost round is some rival's win, so this is how many callers can write to one card at the same instant. */
const MAX_ATTEMPTS = 100;

const TOO_FAST = conflict('The card is changing too fast for this to be saved. Try again.');

interface Judged {
  board: Board;
  before: Card;
  events: CardEvent[];
  stamp: Stamp;
}

/** A card, or the board on which a new one is to be born. */
export type Target = string | { newOn: string };

interface Outcome<Answer> {
  card: Card;
  answer: Answer;
}

/** The one way that a card changes, whoever asks. */
@Injectable()
export class CardDoor {
  /** Waits until no node can save under an earlier workflow of the board, and those saves that have begun are over. */
  readonly settled: (boardKey: string) => Promise<unknown>;
  private readonly saving = new Set<Promise<unknown>>();

  constructor(
    private readonly store: CardStore,
    private readonly boards: BoardsService,
    private readonly gatherer: FactGatherer,
    private readonly feed: CardFeed,
    private readonly queue: JobQueue,
    private readonly webhooks: Subscriptions,
    private readonly disk: Disk,
    calls: Calls,
  ) {
    this.settled = calls.defineOnAll('settle', async (boardKey: string) => {
      await boards.reread(boardKey);
      await Promise.allSettled(this.saving);
    });
  }

  /** Reads, gathers facts, decides, and saves if the card is still the version that was judged. If not, starts over. */
  async submit<Answer>(actor: Actor, target: Target, command: Command<Answer>): Promise<Outcome<Answer> | Refusal> {
    let askedIn: string | undefined;
    for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
      const before = await this.read(actor, target);
      if (before instanceof Refusal) return before;
      askedIn ??= before.lane;
      const judged = await this.judge(actor, before, command, askedIn);
      if (judged instanceof Refusal) return judged;
      if (!judged) continue;
      const { answer, board, events } = judged;
      if (events.length === 0) return { card: judged.before, answer };

      const save = await this.saveOf(judged);
      const isSaved = await this.commit(board, [save]);
      if (isSaved instanceof Refusal) return isSaved;
      if (isSaved) return { card: save.after, answer };
    }
    return TOO_FAST;
  }

  /** Changes several cards of one board: all of them, or none. `plan` reads them, again if a rival has come first. */
  async submitAll(actor: Actor, plan: () => Promise<Step[] | Refusal>): Promise<Refusal | undefined> {
    for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
      const steps = await plan();
      if (steps instanceof Refusal) return steps;
      const saves: Save[] = [];
      let board: Board | undefined;
      for (const [card, command] of steps) {
        const judged = await this.judge(actor, card, command, card.lane);
        if (judged instanceof Refusal) return judged;
        if (!judged) break;
        if (judged.answer) return judged.answer;
        board ??= judged.board;
        saves.push(await this.saveOf(judged));
      }
      if (saves.length < steps.length) continue;
      const isSaved = !board || (await this.commit(board, saves));
      if (isSaved) return isSaved instanceof Refusal ? isSaved : undefined;
    }
    return TOO_FAST;
  }

  /** Cards that have their numbers, and are yet to be born. */
  async conceive(actor: Actor, boardKey: string, count: number): Promise<Card[]> {
    const last = await this.store.takeNumbers(boardKey, count);
    const stamp = { actor: actorOn(actor, boardKey), now: Date.now() };
    return range(last - count + 1, last + 1).map((number) => unbornCard(boardKey, number, stamp));
  }

  private async read(actor: Actor, target: Target): Promise<Card | Refusal> {
    if (typeof target === 'string') return this.store.open(actor, target);
    const stamp = { actor: actorOn(actor, target.newOn), now: Date.now() };
    return unbornCard(target.newOn, await this.store.takeNumbers(target.newOn, 1), stamp);
  }

  /** Undefined if the card first had to be fitted to a new workflow, and must be read again. */
  private async judge<Answer>(actor: Actor, card: Card, command: Command<Answer>, askedIn: string) {
    const refusal = denyArchived(card, actor, command);
    if (refusal) return refusal;
    let board = await this.boards.of(card);
    // Another node has fitted the card to a workflow that this one is about to hear of.
    if ((card.workflowRevision ?? 0) > board.workflowState.revision)
      board = await this.boards.reread(board.key).then(() => this.boards.of(card));
    const { change } = board;
    if (change && card.version > 0 && card.workflowRevision !== change.revision) {
      const refitted = await this.decide(SYSTEM, board, card, refitCard(change), askedIn);
      await this.commit(board, [await this.saveOf(refitted)]);
      return undefined;
    }
    return this.decide(actor, board, change ? { ...card, workflowRevision: change.revision } : card, command, askedIn);
  }

  private async decide<Answer>(actor: Actor, board: Board, before: Card, command: Command<Answer>, askedIn: string) {
    const facts = await this.gatherer.gather(board, before, command.needs?.(before, board) ?? {});
    // On a full disk a check, an agent or git fails through no fault of the card, and must not be held against it.
    const shortage = this.disk.look();
    if (shortage && !command.despiteFullDisk) throw shortage;
    // A caller can be told to try again. The server would hold it against the card, and its job comes again anyway.
    if (actor.role === 'system' && facts.work?.state === 'fault' && facts.work.isPassing)
      throw new Outage(`${before.id} must wait: ${facts.work.message}`);
    const stamp = { actor: actorOn(actor, board.key), now: Date.now() };
    const { events, answer } = command.decide({ card: before, board, facts, askedIn, ...stamp });
    return { board, before, stamp, events, answer };
  }

  private async saveOf({ board, before, events, stamp }: Judged): Promise<Save> {
    const after = evolve(before, events, stamp);
    const messages = await this.webhooks.messagesFor({ before, after, events, ...stamp });
    const jobs = [...jobsAfter(board, before, after, stamp.now), ...jobsFor(messages)];
    return { before, after, events, jobs, messages, ...stamp };
  }

  /** False if a rival came first. No save begins under a replaced workflow, and `settled` sees each that began before. */
  private async commit(board: Board, saves: Save[]): Promise<boolean | Refusal> {
    if (this.boards.latest(board).workflowState.revision !== board.workflowState.revision) return false;
    const saving = this.store.save(board, saves);
    this.saving.add(saving);
    const isSaved = await saving
      .catch((error: unknown) => {
        this.feed.doubt(board.key);
        throw error;
      })
      .finally(() => this.saving.delete(saving));
    if (isSaved !== true) return isSaved;
    for (const { before, after: card, events, jobs, actor, now } of saves) {
      if (events.length === 0) continue;
      this.queue.relay(jobs);
      this.feed.announce({ board, before, card, events, actor, now });
    }
    return true;
  }
}
