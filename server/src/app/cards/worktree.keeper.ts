import { Injectable } from '@nestjs/common';
import { faultLog } from '../../infra/fault-log.js';
import { putBack, restore } from '../../infra/git/checkpoint-commits.js';
import type { Worktree } from '../../infra/git/worktree.js';
import { SYSTEM } from '../../protocol/actor.js';
import type { Card } from '../../protocol/card.js';
import type { Command } from '../../protocol/commands/command.js';
import { inRepositoryOf } from '../../protocol/commands/repository.command.js';
import { takeBase } from '../../protocol/commands/wake.command.js';
import { beginMerge, settleWorktree } from '../../protocol/commands/worktree.command.js';
import { CardDoor } from './card.door.js';
import { CheckpointStore, type Checkpoint } from './checkpoint.store.js';

/** Brings a worktree to the state that its card says it has, wherever a crash cut the last try. */
@Injectable()
export class WorktreeKeeper {
  constructor(
    private readonly door: CardDoor,
    private readonly checkpoints: CheckpointStore,
  ) {}

  /** Call it on a mended worktree, inside `Workplaces.occupy`. It answers whether it started the branch, at `base`. */
  async ensure(card: Card, worktree: Worktree, base: Promise<string>): Promise<boolean> {
    const { standIn } = card;
    const wanted = standIn && (await this.checkpoints.get(card.id, standIn.checkpoint));
    const { isComplete } = worktree;
    if (wanted || !isComplete) await worktree.repository.vault.bring(card.id);
    const isMadeFromIt = standIn?.why === 'reclaim' || (standIn?.why === 'handover' && !isComplete);
    const isStarted = !isComplete && (await this.make(card, worktree, base, isMadeFromIt ? wanted : undefined));
    if (!wanted) return isStarted;

    if (!isMadeFromIt) {
      const present = await this.checkpoints.save(card, worktree, standIn.why === 'handover' ? 'stray' : standIn.why);
      await restore(worktree, wanted, present);
      await worktree.repository.submodules.fill(worktree.path, await base, { afresh: false });
    }
    await this.checkpoints.noteRestored(wanted);
    await this.tell(card, settleWorktree);
    return false;
  }

  /** Merges the base into the card's branch. Returns git's words if that did not finish, and leaves any conflict. */
  async merge(card: Card, worktree: Worktree, base: string, name?: string): Promise<string | null> {
    const before = await this.checkpoints.save(card, worktree, 'merge').catch(faultLog('worktrees', { card: card.id }));
    if (before && before.branch !== worktree.branch)
      return `The worktree is on ${before.branch ?? 'a detached HEAD'}, not on ${worktree.branch}.`;
    // Going back to a checkpoint that lacks something would lose it.
    const canUndo = before && before.omitted.length === 0 && !before.merging && !worktree.isInSeries;
    if (canUndo) await this.tell(card, beginMerge(before));
    const trouble = await worktree.repository.work.mergeBase(card.id, base, name);
    if (canUndo) await this.tell(card, settleWorktree);
    if (before) await this.checkpoints.trim(card, worktree, before.number);
    return trouble;
  }

  /** How the branch stands to the base. One that an agent has deleted is first put back where it was last seen. */
  async compare(card: Card, worktree: Worktree, base: string) {
    return worktree.compareWith(base).catch(async (error: unknown) => {
      if (await worktree.repository.work.findTip(card.id)) throw error;
      const lastTip = (await this.checkpoints.last(card))?.commit ?? card.floor ?? base;
      await worktree.git(['update-ref', `refs/heads/${worktree.branch}`, lastTip]);
      return worktree.compareWith(base);
    });
  }

  private async tell(card: Card, command: Command<undefined>): Promise<void> {
    await this.door.submit(SYSTEM, card.id, inRepositoryOf(card, command));
  }

  private async make(card: Card, worktree: Worktree, fresh: Promise<string>, saved?: Checkpoint): Promise<boolean> {
    const { work, submodules } = worktree.repository;
    const [base, tip, last] = await Promise.all([fresh, work.findTip(card.id), this.checkpoints.last(card)]);
    // The branch that this worker has is from before another worker had the card.
    const start = (card.standIn?.why === 'handover' ? saved?.commit : tip) ?? last?.commit ?? base;
    await worktree.make(start, async () => {
      if (saved) await putBack(worktree, saved, start);
      await submodules.fill(worktree.path, base, { afresh: false });
      if (card.floor === null && start === base) await this.tell(card, takeBase(base));
    });
    return !tip && !last;
  }
}
