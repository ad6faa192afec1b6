import { Injectable } from '@nestjs/common';
import { Config } from '../../infra/config/config.js';
import { isOutage } from '../../infra/outage.js';
import { Calls } from '../../infra/team/calls.js';
import { SYSTEM } from '../../protocol/actor.js';
import type { Card } from '../../protocol/card.js';
import { advanceCard } from '../../protocol/commands/advance.command.js';
import { assignWorker, releaseCard, type Release } from '../../protocol/commands/worker.command.js';
import { Refusal } from '../../protocol/refusal.js';
import { BoardsService } from '../boards/boards.service.js';
import { Placement } from '../boards/placement.js';
import { CardDoor } from './card.door.js';
import { CardStore } from './card.store.js';
import { CheckpointStore } from './checkpoint.store.js';

/** Gives cards to workers and takes them away again, and carries work on a worktree to the worker that holds it. */
@Injectable()
export class CardWorkers {
  constructor(
    private readonly door: CardDoor,
    private readonly store: CardStore,
    private readonly boards: BoardsService,
    private readonly checkpoints: CheckpointStore,
    private readonly placement: Placement,
    private readonly calls: Calls,
    private readonly config: Config,
  ) {}

  /** A call that runs on its card's worker. A card that has none is first given one, if any is fit. */
  define<Args extends unknown[], Result>(name: string, handler: (cardId: string, ...args: Args) => Promise<Result>) {
    const call = this.calls.define<[string, ...Args], Result>(name, handler);
    return async (cardId: string, ...args: Args) => {
      const worker = await this.assigned(cardId);
      return worker instanceof Refusal ? worker : call(worker, cardId, ...args);
    };
  }

  /** The card's worker, or else the one that it would get. That is this node where it can be. */
  async candidateFor(card: Card): Promise<string | Refusal> {
    return card.worker ?? this.placement.pick(await this.boards.of(card), card.id, this.config.nodeId);
  }

  /** A live run keeps its card here, fit or not, and would wait for ever for checks that went elsewhere. */
  async mayCheckHere(cardId: string): Promise<boolean> {
    if (this.config.isAlone) return true;
    const card = await this.store.get(cardId);
    const isLiveHere = card.worker === this.config.nodeId && card.run?.state === 'running';
    return isLiveHere || this.placement.isFitHere(await this.boards.of(card));
  }

  /** For a loop over many cards. Undefined if the card's worker gives no answer, which must not hold up the others. */
  advance(cardId: string) {
    return this.door.submit(SYSTEM, cardId, advanceCard).catch((error: unknown) => {
      if (this.config.isAlone || !isOutage(error)) throw error;
      return undefined;
    });
  }

  /** Answers whether it did. The card goes on from the newest of its work that was saved. */
  async release(card: Card, { name, how }: Pick<Release, 'name' | 'how'>): Promise<boolean> {
    const newest = card.standIn ? null : await this.checkpoints.newestWork(card, await this.boards.of(card));
    const saved = newest ? { checkpoint: newest.number, uncommitted: newest.uncommitted } : undefined;
    const result = await this.door.submit(SYSTEM, card.id, releaseCard({ card, name, how, saved }));
    return !(result instanceof Refusal) && result.answer;
  }

  private async assigned(cardId: string): Promise<string | Refusal> {
    const card = await this.store.get(cardId);
    const candidate = await this.candidateFor(card);
    if (candidate instanceof Refusal || card.worker !== undefined) return candidate;
    const result = await this.door.submit(SYSTEM, cardId, assignWorker(candidate));
    return result instanceof Refusal ? result : (result.card.worker ?? candidate);
  }
}
