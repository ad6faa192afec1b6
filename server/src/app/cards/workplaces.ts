import { Injectable } from '@nestjs/common';
import { KeyedMutex } from '../../infra/keyed-mutex.js';
import { briefFor } from '../../protocol/brief.js';
import type { Card } from '../../protocol/card.js';
import { Refusal } from '../../protocol/refusal.js';
import { BoardsService } from '../boards/boards.service.js';
import { Policies } from '../boards/policies.js';
import { CardHistory } from './card.history.js';

export interface Handover {
  worktree: string;
  branch: string;
  brief: string;
}

/** Makes a card's worktree ready for whoever takes the card, whether a run or a claim. */
@Injectable()
export class Workplaces {
  private readonly mutex = new KeyedMutex();

  constructor(
    private readonly boards: BoardsService,
    private readonly policies: Policies,
    private readonly history: CardHistory,
  ) {}

  /** One at a time for a card, so that the last run's processes are gone before the next holder gets the worktree. */
  occupy<T>(cardId: string, work: () => Promise<T>): Promise<T> {
    return this.mutex.run(cardId, work);
  }

  /** Call it inside `occupy`. `isNew` is false for a holder that is already at work there. */
  async prepare(card: Card, isNew: boolean): Promise<Handover> {
    const board = await this.boards.get(card.boardKey);
    const { mirror, work } = board.repository;
    const baseCommit = await mirror.freshBase();
    const existed = work.hasWorktree(card.id);
    const [policy, comments] = await Promise.all([
      this.policies.at(board, baseCommit),
      this.history.comments(card.id),
      work.ensureWorktree(card.id, baseCommit),
    ]);

    // While checks run, or past the lane where code is written, a merge would change the commit that is being judged.
    // Before that lane, a branch with no work of its own only follows the base.
    const lane = board.workflow.lane(card.lane);
    const catchesUp = existed && isNew && !card.request;
    const merges = catchesUp && (lane.builds || (await work.ownTipOf(card.id, baseCommit)) === '');
    const mergeTrouble = merges ? await work.mergeBase(card.id, baseCommit) : null;

    const metrics = policy instanceof Refusal ? [] : policy.dimensions.flatMap((dimension) => dimension.metrics);
    const checks = metrics.map(({ command }) => command.trim());
    const branch = work.branchOf(card.id);
    const workplace = { branch, baseBranch: board.base, baseCommit, mergeTrouble, checks, comments };
    return { worktree: work.worktreeOf(card.id), branch, brief: briefFor(card, board.workflow, workplace) };
  }
}
