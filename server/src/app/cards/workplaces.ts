import { Injectable } from '@nestjs/common';
import { KeyedMutex } from '../../infra/keyed-mutex.js';
import { SYSTEM } from '../../protocol/actor.js';
import { ARTIFACT_FOLDER } from '../../protocol/artifact.js';
import { briefFor } from '../../protocol/brief.js';
import type { Card } from '../../protocol/card.js';
import { takeBase } from '../../protocol/commands/wake.command.js';
import { Refusal } from '../../protocol/refusal.js';
import { BoardsService } from '../boards/boards.service.js';
import { Policies } from '../boards/policies.js';
import { commandsOf } from '../boards/policy.js';
import { CardDoor } from './card.door.js';
import { CardHistory } from './card.history.js';
import { CardStore } from './card.store.js';
import { ReviewNotes } from './review-notes.js';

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
    private readonly door: CardDoor,
    private readonly store: CardStore,
    private readonly history: CardHistory,
    private readonly notes: ReviewNotes,
  ) {}

  /** One at a time for a card, so that the last run's processes are gone before the next holder gets the worktree. */
  occupy<T>(cardId: string, work: () => Promise<T>): Promise<T> {
    return this.mutex.run(cardId, work);
  }

  /** Call it inside `occupy`. `isNew` is false for a holder that is already at work there. */
  async prepare(card: Card, isNew: boolean): Promise<Handover> {
    const board = await this.boards.get(card.boardKey);
    const { mirror, work, submodules, local } = board.repository;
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
    if (merges || (!existed && card.floor === null)) await this.door.submit(SYSTEM, card.id, takeBase(baseCommit));

    const [worktree, branch] = [work.worktreeOf(card.id), work.branchOf(card.id)];
    const { copy = [], setup = null } = policy instanceof Refusal ? {} : policy.config;
    await work.ignore([ARTIFACT_FOLDER, ...copy]);
    if (isNew) {
      await local.copy(copy, worktree);
      await submodules.fill(worktree, baseCommit, { afresh: false });
    }

    const checks = policy instanceof Refusal ? [] : commandsOf(policy);
    const proof = lane.writes.includes('review') ? await this.notes.about(board, card) : null;
    const workplace = { branch, baseBranch: board.base, baseCommit, mergeTrouble, setup, checks, proof, comments };
    return { worktree, branch, brief: briefFor(card, board.workflow, workplace) };
  }

  /** Merges the base into a card that waits for it where code is written. False if that takes a specialist. */
  async catchUp(cardId: string): Promise<boolean> {
    const card = await this.store.get(cardId);
    const { workflow, repository, manual } = await this.boards.get(card.boardKey);
    if (card.attention?.reason !== 'base' || manual || !workflow.lane(card.lane).builds) return true;
    const base = await repository.mirror.lastBase();
    await repository.work.ensureWorktree(cardId, base);
    await this.door.submit(SYSTEM, cardId, takeBase(base));
    if ((await repository.work.mergeBase(cardId, base)) !== null) return false;
    await repository.submodules.fill(repository.work.worktreeOf(cardId), base, { afresh: false });
    return true;
  }
}
