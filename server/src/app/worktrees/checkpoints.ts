import { Injectable } from '@nestjs/common';
import { pick } from 'es-toolkit';
import { faultLog } from '../../infra/fault-log.js';
import { Worktree } from '../../infra/git/worktree.js';
import type { Actor } from '../../protocol/actor.js';
import { isOutOfPlay, type Card } from '../../protocol/card.js';
import { checkpointRef } from '../../protocol/checkpoint.js';
import { Refusal } from '../../protocol/refusal.js';
import { BoardsService } from '../boards/boards.service.js';
import { CardStore } from '../cards/card.store.js';
import { CheckpointStore, type Checkpoint } from '../cards/checkpoint.store.js';

export type CheckpointView = ReturnType<typeof viewOfCheckpoint>;

const viewOfCheckpoint = (checkpoint: Omit<Checkpoint, 'paths' | 'edited'>) => ({
  ...pick(checkpoint, ['number', 'runId', 'commit', 'why', 'uncommitted', 'omitted']),
  at: checkpoint.at.toISOString(),
  ref: checkpointRef(checkpoint.cardId, checkpoint.number),
});

/** Snapshots of a card's worktree, which a person can go back to. */
@Injectable()
export class Checkpoints {
  constructor(
    private readonly boards: BoardsService,
    private readonly cards: CardStore,
    private readonly store: CheckpointStore,
  ) {}

  /** Call it inside `Workplaces.occupy`. A failure is logged, and never ends the run whose work it was to protect. */
  async take(card: Card, runId: string): Promise<void> {
    try {
      const worktree = new Worktree((await this.boards.of(card)).repository, card.id);
      if (!worktree.isComplete) return;
      const { number } = await this.store.save(card, worktree, 'turn', runId);
      await this.store.trim(card, worktree, number);
    } catch (error) {
      faultLog('checkpoints', { run: runId })(error);
    }
  }

  /** The number of each new one, after a 0 that says that the watch has begun. */
  async watch(actor: Actor, cardId: string) {
    const card = await this.cards.open(actor, cardId);
    return card instanceof Refusal ? card : this.store.taken.watch(card.id);
  }

  /** Oldest first. */
  async list(actor: Actor, cardId: string): Promise<CheckpointView[] | Refusal> {
    const card = await this.cards.open(actor, cardId);
    if (card instanceof Refusal) return card;
    const checkpoints = await this.store.list(card.id);
    // The mirror may have dropped the refs that this names.
    if (checkpoints.length > 0 && isOutOfPlay(card))
      await (await this.boards.of(card)).repository.vault.bring(card.id).catch(faultLog('checkpoints'));
    return checkpoints.map(viewOfCheckpoint);
  }
}
