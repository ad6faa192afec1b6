import { Injectable } from '@nestjs/common';
import { noop } from 'es-toolkit';
import { Config } from '../../infra/config/config.js';
import type { Status } from '../../infra/git/status.js';
import { Worktree } from '../../infra/git/worktree.js';
import { Calls } from '../../infra/team/calls.js';
import type { Card } from '../../protocol/card.js';
import type { StandIn } from '../../protocol/checkpoint.js';
import type { Change } from '../../protocol/facts.js';
import type { Board } from '../boards/board.js';
import { BoardsService } from '../boards/boards.service.js';
import { CheckpointStore } from './checkpoint.store.js';

/** A card's work as it stands. Its commit is in the vault. */
export type Sighting = Pick<Change, 'commit' | 'uncommitted' | 'edited' | 'offBranch'>;

type Subject = Pick<Card, 'id' | 'boardKey' | 'repository' | 'standIn'>;

export const cleanAt = (commit: string): Sighting => ({ commit, uncommitted: [], edited: [], offBranch: null });

/** Looks at a card's work: on the worker that holds its worktree, or in the checkpoint that stands in for that. */
@Injectable()
export class Sight {
  private readonly lookOn;
  private readonly tipOn;
  private readonly fetchBaseOn;
  /** The base that each worker was last asked to have, for each repository. */
  private readonly shared = new Map<string, string>();

  constructor(
    private readonly boards: BoardsService,
    private readonly checkpoints: CheckpointStore,
    private readonly config: Config,
    calls: Calls,
  ) {
    this.lookOn = calls.define('sight', (card: Subject) => this.lookHere(card));
    this.tipOn = calls.define('tip', (card: Subject) => this.tipHere(card));
    this.fetchBaseOn = calls.define('share base', async (card: Subject, base: string) => {
      const { mirror } = (await boards.of(card)).repository;
      if (!(await mirror.has(base))) await mirror.freshBase();
    });
  }

  /** False if it is plain, with no look, that there is none. */
  mayHaveWork({ repository }: Board, card: Card): boolean {
    const isElsewhere = this.workerOf(card) !== this.config.nodeId;
    return card.standIn !== undefined || isElsewhere || new Worktree(repository, card.id).isComplete;
  }

  /** Null if the card has no worktree. */
  async look(card: Card): Promise<Sighting | null> {
    const { id, standIn } = card;
    // A reclaimed worktree leaves its branch behind, which may yet be moved.
    if (standIn && (standIn.why !== 'reclaim' || this.isNowhere(card))) return this.saved(id, standIn);
    return this.lookOn(this.workerOf(card), subjectOf(card));
  }

  /** A gate's remedy may name the base, for whoever is in the worktree to merge. A failure costs only that. */
  async shareBase({ repositoryKey }: Board, card: Card, base: string): Promise<void> {
    const [worker, key] = [this.workerOf(card), `${card.worker} ${repositoryKey}`];
    if (worker === this.config.nodeId || this.shared.get(key) === base) return;
    await this.fetchBaseOn(worker, subjectOf(card), base).then(() => this.shared.set(key, base), noop);
  }

  /** The tip of the card's branch, or empty if there is no branch or the base already holds all of it. */
  async ownTip({ repository: { mirror, vault } }: Board, card: Card): Promise<string> {
    if (card.standIn?.why !== 'handover' && !this.isNowhere(card))
      return this.tipOn(this.workerOf(card), subjectOf(card));
    if (!card.standIn) return '';
    const [{ commit }] = await Promise.all([this.saved(card.id, card.standIn), vault.bring(card.id)]);
    return (await mirror.merges.holds(await mirror.lastBase(), commit)) ? '' : commit;
  }

  /** It has no worker, and this node has no worktrees, nor perhaps an executor to look for one with. */
  private isNowhere({ worker }: Card): boolean {
    return worker === undefined && !this.config.role.works;
  }

  private workerOf({ worker }: Card): string {
    return worker ?? this.config.nodeId;
  }

  private async lookHere(card: Subject): Promise<Sighting | null> {
    const { id, standIn } = card;
    const { repository } = await this.boards.of(card);
    const { work, vault } = repository;
    const worktree = new Worktree(repository, id);
    let found: Sighting;
    if (worktree.isComplete) {
      found = await onBranch(worktree, await work.status(id));
    } else if (standIn) {
      const [saved, tip] = await Promise.all([this.saved(id, standIn), work.findTip(id)]);
      if (!tip) return saved;
      found = { ...saved, commit: tip };
    } else {
      return null;
    }
    // This ref only tells the next fetch what is already here. What was proven is the card's `delivery.commit`.
    const ref = work.seenRefOf(id);
    await vault.keep(id, ref, found.commit, () => work.sendToMirror(found.commit, ref));
    return found;
  }

  private async tipHere(card: Subject): Promise<string> {
    const { mirror, work } = (await this.boards.of(card)).repository;
    return work.ownTipOf(card.id, await mirror.lastBase());
  }

  private async saved(cardId: string, { checkpoint }: StandIn): Promise<Sighting> {
    const { commit, paths, edited } = await this.checkpoints.get(cardId, checkpoint);
    return { commit, uncommitted: paths, edited, offBranch: null };
  }
}

const subjectOf = ({ id, boardKey, repository, standIn }: Card): Subject => ({ id, boardKey, repository, standIn });

async function onBranch(worktree: Worktree, { commit, branch, uncommitted, edited }: Status): Promise<Sighting> {
  if (branch === worktree.branch) return { commit, uncommitted, edited, offBranch: null };
  const offBranch = branch ?? `a detached HEAD${worktree.isInSeries ? ', in a half-done rebase' : ''}`;
  return { commit: await worktree.repository.work.tipOf(worktree.cardId), uncommitted, edited, offBranch };
}
