import { Injectable } from '@nestjs/common';
import { isOutage } from '../../infra/outage.js';
import type { PullRequest } from '../../infra/forges/forge.js';
import type { Worktree } from '../../infra/git/worktree.js';
import type { Card } from '../../protocol/card.js';
import type { News, Push } from '../../protocol/news.js';
import { placeOnPath } from '../../protocol/route.js';
import { messageOf, short, tail } from '../../protocol/text.js';
import type { Board } from '../boards/board.js';
import { CardStore } from '../cards/card.store.js';
import { CheckpointStore } from '../cards/checkpoint.store.js';
import { Sight } from '../cards/sight.js';
import { Workplaces } from '../cards/workplaces.js';
import { WorktreeKeeper } from '../cards/worktree.keeper.js';

/** What git knows of a pull request's branch, and how someone else's commit becomes the card's. */
@Injectable()
export class RequestBranch {
  constructor(
    private readonly cards: CardStore,
    private readonly workplaces: Workplaces,
    private readonly keeper: WorktreeKeeper,
    private readonly checkpoints: CheckpointStore,
    private readonly sight: Sight,
  ) {}

  /** Where the branch has gone from `from`. Git is asked, since a forge's API tells the old head for a while after a push. */
  async look(board: Board, card: Card, from: string): Promise<Pick<News, 'head' | 'push'>> {
    const { mirror, vault, work } = board.repository;
    const head = (await mirror.tipOf(work.branchOf(card.id))) ?? from;
    if (head === from) return { head };
    await mirror.fetchCommit(head);
    await vault.note(card.id, `refs/pushed/${card.id}/${head}`, head);
    const [isAdded, isRewound] = await Promise.all([mirror.merges.holds(head, from), mirror.merges.holds(from, head)]);
    const isOwn = head === card.delivery?.commit || (!isRewound && (await this.hadAlready(board, card, head)));
    return { head, push: { from, kind: isOwn ? 'own' : isAdded ? 'added' : 'forced' } };
  }

  /** Call it inside `Workplaces.occupy`. Answers why the card's branch does not hold `head` now, if it does not. */
  async takeIn(cardId: string, head: string, push: Push): Promise<string | undefined> {
    try {
      const worktree = await this.workplaces.settle(cardId);
      const card = await this.cards.get(cardId);
      await worktree.repository.vault.bring(cardId);
      if (push.kind === 'forced') return await this.replace(card, worktree, head, push.from);
      return (await this.keeper.merge(card, worktree, head, 'the pull request')) ?? undefined;
    } catch (error) {
      if (isOutage(error)) throw error;
      return tail(messageOf(error), 2000);
    }
  }

  /** A merge would bring back what the force-push took out. The commits that it replaces stay in a checkpoint. */
  private async replace(card: Card, worktree: Worktree, head: string, from: string): Promise<string | undefined> {
    const { number, commit, branch } = await this.checkpoints.save(card, worktree, 'merge');
    await this.checkpoints.trim(card, worktree, number);
    if (branch !== worktree.branch || worktree.isMerging || worktree.isInSeries)
      return 'The worktree is in the middle of a merge or a rebase, or on another branch.';
    if (commit !== head && !(await worktree.repository.mirror.merges.holds(from, commit)))
      return `The card has commits of its own after ${short(from)}.`;
    // It keeps uncommitted edits, and fails where it could not.
    await worktree.git(['reset', '--keep', head]);
    return undefined;
  }

  /** The commit by which the base took the request in. */
  async mergeOf(board: Board, card: Card, { head, merge }: PullRequest): Promise<NonNullable<News['merge']>> {
    const { mirror } = board.repository;
    const base = await mirror.freshBase();
    const named = merge?.commit ?? head;
    const [found] = await Promise.allSettled([mirror.merges.holds(base, named)]);
    if (found.status === 'rejected' || !found.value)
      throw new Error(`its pull request was merged as ${short(named)}, which ${board.base} does not hold.`);

    const { merges } = mirror;
    // A head that someone else pushed, and that was squashed, may never have reached the mirror.
    const [held] = await Promise.allSettled([merges.holds(named, head)]);
    // A forge that finds the head in a push to the base may name any commit of that push.
    const isHeld = held.status === 'fulfilled' && held.value;
    const { commit, tree } = isHeld
      ? await merges.mergeOf(head, named)
      : { commit: named, tree: await merges.treeOf(named) };
    const arrival = { commit, tree, by: merge?.by ?? null };
    // After a fast-forward, the commit before the head is the card's own.
    if (commit === head) return { ...arrival, onto: card.delivery?.mergeBase ?? card.floor ?? base, isAltered: false };
    const onto = await merges.baseBefore(commit, head);
    const joined = held.status === 'fulfilled' ? await merges.join(onto, head) : undefined;
    return { ...arrival, onto, isAltered: !joined?.isClean || joined.tree !== tree };
  }

  /** Past the lane where code is written, only what went through its gates counts, whatever the branch holds. */
  private async hadAlready({ workflow, repository: { mirror, vault } }: Board, card: Card, commit: string) {
    if (card.passedCommit && (await mirror.merges.holds(card.passedCommit, commit))) return true;
    const seen = placeOnPath(workflow, card).builds && (await this.sight.look(card));
    if (!seen) return false;
    await vault.bring(card.id);
    return mirror.merges.holds(seen.commit, commit);
  }
}
