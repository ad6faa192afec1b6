import { Injectable } from '@nestjs/common';
import { Config } from '../../infra/config/config.js';
import { Worktree } from '../../infra/git/worktree.js';
import { Calls } from '../../infra/team/calls.js';
import type { Card } from '../../protocol/card.js';
import { demandOf, mustMove } from '../../protocol/placement.js';
import { BoardsService } from '../boards/boards.service.js';
import { Placement } from '../boards/placement.js';
import { CardStore } from './card.store.js';
import { CardWorkers } from './card.workers.js';
import { CheckpointStore } from './checkpoint.store.js';
import { Guests } from './guests.js';
import { Workplaces } from './workplaces.js';

/** Saves a card's worktree, and lets any worker take the card. */
@Injectable()
export class Handovers {
  /** Asks a worker to give up one of its cards. It keeps one that has a live run or claim. */
  readonly ask;

  constructor(
    private readonly store: CardStore,
    private readonly boards: BoardsService,
    private readonly placement: Placement,
    private readonly checkpoints: CheckpointStore,
    private readonly workplaces: Workplaces,
    private readonly guests: Guests,
    private readonly workers: CardWorkers,
    private readonly config: Config,
    calls: Calls,
  ) {
    this.ask = calls.define('hand over', (cardId: string) => this.handOver(cardId));
  }

  /** The card, once it has left a worker that is no longer fit for its board. */
  async leaveUnfit(card: Card): Promise<Card> {
    if (this.config.isAlone || card.worker === undefined) return card;
    if (!mustMove(card, this.placement.workers(), demandOf(await this.boards.of(card)))) return card;
    await this.ask(card.worker, card.id);
    return this.store.get(card.id);
  }

  /** Answers whether it did. `isLeaving` is for a worker whose agents have stopped, and ends a claim too. */
  async handOver(cardId: string, { isLeaving = false } = {}): Promise<boolean> {
    const isLive = ({ run }: Card) => run?.state === 'running';
    const mayGo = (card: Card) => card.worker === this.config.nodeId && (isLeaving || !isLive(card));
    // A live run would keep this waiting for the worktree.
    if (!mayGo(await this.store.get(cardId))) return false;
    return this.workplaces.occupy(cardId, async () => {
      if (this.guests.areIn(cardId) && mayGo(await this.store.get(cardId)))
        await this.guests.dismiss(cardId, `The card left the worker ${this.config.name}.`);
      const card = await this.store.get(cardId);
      if (!mayGo(card)) return false;
      if (!card.standIn) await this.save(card);
      return this.workers.release(card, { name: this.config.name, how: isLive(card) ? 'gone' : 'drained' });
    });
  }

  private async save(card: Card): Promise<void> {
    const worktree = new Worktree((await this.boards.of(card)).repository, card.id);
    await worktree.mend();
    if (worktree.isComplete)
      await this.checkpoints.noteRestored(await this.checkpoints.save(card, worktree, 'handover'));
  }
}
