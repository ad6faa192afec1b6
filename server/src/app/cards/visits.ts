import { setTimeout as delay } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { noop } from 'es-toolkit';
import { Config } from '../../infra/config/config.js';
import { faultLog } from '../../infra/fault-log.js';
import { Worktree } from '../../infra/git/worktree.js';
import type { Actor } from '../../protocol/actor.js';
import { ARTIFACT_FOLDER } from '../../protocol/artifact.js';
import type { Card } from '../../protocol/card.js';
import { touchWorktree } from '../../protocol/commands/visit.command.js';
import { hasLeft } from '../../protocol/commands/worker.command.js';
import { Refusal, unavailable } from '../../protocol/refusal.js';
import { BoardsService } from '../boards/boards.service.js';
import { Policies } from '../boards/policies.js';
import { CardDoor } from './card.door.js';
import { CardStore } from './card.store.js';
import { CheckpointStore } from './checkpoint.store.js';
import { Guests } from './guests.js';
import { Workplaces } from './workplaces.js';

const PATIENCE = { looks: 600, everyMs: 100 };

/** A person's use of a card's worktree, which takes no claim and goes on beside a live run. Call it on the card's worker. */
@Injectable()
export class Visits {
  constructor(
    private readonly boards: BoardsService,
    private readonly policies: Policies,
    private readonly door: CardDoor,
    private readonly store: CardStore,
    private readonly checkpoints: CheckpointStore,
    private readonly workplaces: Workplaces,
    private readonly guests: Guests,
    private readonly config: Config,
  ) {}

  /** The worktree, for reading. It is made, or brought back, if the card has none. */
  async look(cardId: string): Promise<Worktree | Refusal> {
    return (await this.ready(await this.store.get(cardId))) ?? this.during(cardId, (one) => Promise.resolve(one));
  }

  /** Sluice neither reclaims the worktree nor rolls it back until `work` is done, so keep that short. */
  async during<T>(cardId: string, work: (worktree: Worktree) => Promise<T>): Promise<T | Refusal> {
    for (let look = 0; look < PATIENCE.looks; look++) {
      // A run occupies the worktree until it ends, so a visit never joins the queue for it.
      if (!this.workplaces.isOccupied(cardId))
        return this.workplaces.occupy(cardId, async () => work(await this.settle(cardId)));
      const card = await this.store.get(cardId);
      const shared = card.run?.state === 'running' && (await this.ready(card));
      if (shared) return this.asGuest(cardId, work(shared));
      await delay(PATIENCE.everyMs);
    }
    return unavailable(`Sluice is busy with the worktree of ${cardId}. Try again in a moment.`);
  }

  /** Call it before the person can change anything: see `touchWorktree`. */
  async touch(actor: Actor, cardId: string, deed?: string): Promise<Refusal | undefined> {
    const result = await this.door.submit(actor, cardId, touchWorktree(deed));
    return result instanceof Refusal ? result : result.answer;
  }

  /** Takes a checkpoint of what they left. Call it inside `during`. A failure is logged, and gives false. */
  async keep(worktree: Worktree): Promise<boolean> {
    try {
      const card = await this.store.get(worktree.cardId);
      const { number } = await this.checkpoints.save(card, worktree, 'edit');
      await this.checkpoints.trim(card, worktree, number);
      return true;
    } catch (error) {
      faultLog('checkpoints', { card: worktree.cardId })(error);
      return false;
    }
  }

  /** The run may end first, and whoever then takes the worktree away must wait for this too. */
  private asGuest<T>(cardId: string, working: Promise<T>): Promise<T> {
    return working.finally(this.guests.admit({ cardId, end: () => working.then(noop, noop) }));
  }

  private async ready(card: Card): Promise<Worktree | undefined> {
    const worktree = new Worktree((await this.boards.of(card)).repository, card.id);
    return worktree.isComplete && !card.standIn && !hasLeft(card, this.config.nodeId) ? worktree : undefined;
  }

  private async settle(cardId: string): Promise<Worktree> {
    const card = await this.store.get(cardId);
    const ready = await this.ready(card);
    if (ready) return ready;
    const [worktree, board] = [await this.workplaces.settle(cardId), await this.boards.of(card)];
    const { mirror, work } = board.repository;
    const policy = await this.policies.at(board, await mirror.lastBase());
    const { copy = [] } = policy instanceof Refusal ? {} : policy.config;
    await work.ignore([ARTIFACT_FOLDER, ...copy]);
    await worktree.copyIn(copy);
    return worktree;
  }
}
