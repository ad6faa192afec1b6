import { Injectable } from '@nestjs/common';
import { Config } from '../../infra/config/config.js';
import { Outage } from '../../infra/outage.js';
import { Worktree } from '../../infra/git/worktree.js';
import { KeyedMutex } from '../../infra/keyed-mutex.js';
import { settled } from '../../infra/settled.js';
import { SYSTEM } from '../../protocol/actor.js';
import { ARTIFACT_FOLDER } from '../../protocol/artifact.js';
import { briefFor } from '../../protocol/brief.js';
import { attentionOf, type Card } from '../../protocol/card.js';
import { inRepositoryOf } from '../../protocol/commands/repository.command.js';
import { takeBase } from '../../protocol/commands/wake.command.js';
import { hasLeft } from '../../protocol/commands/worker.command.js';
import { briefOnLinks, relativesOf } from '../../protocol/graph/brief.js';
import { noteFetched } from '../../protocol/named-change.js';
import { Refusal } from '../../protocol/refusal.js';
import { playsEarly } from '../../protocol/turns.js';
import { BoardsService } from '../boards/boards.service.js';
import { Policies } from '../boards/policies.js';
import { commandsOf } from '../boards/policy.js';
import { BriefNotes } from './brief-notes.js';
import { CardDoor } from './card.door.js';
import { CardHistory } from './card.history.js';
import { CardStore } from './card.store.js';
import { fetchNamedChange } from './named-changes.js';
import { Parts } from './parts.js';
import { ReviewNotes } from './review-notes.js';
import { SentBatches } from './sent-batches.js';
import { WorktreeKeeper } from './worktree.keeper.js';

export interface Handover {
  worktree: string;
  branch: string;
  brief: string;
  /** In a team, the name of the worker on whose machine the worktree is. */
  worker?: string;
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
    private readonly briefNotes: BriefNotes,
    private readonly sent: SentBatches,
    private readonly parts: Parts,
    private readonly keeper: WorktreeKeeper,
    private readonly config: Config,
  ) {}

  /** One at a time for a card, so that the last run's processes are gone before the next holder gets the worktree. */
  occupy<T>(cardId: string, work: () => Promise<T>): Promise<T> {
    return this.mutex.run(cardId, work);
  }

  isOccupied(cardId: string): boolean {
    return this.mutex.isHeld(cardId);
  }

  /** Call it inside `occupy`. `isNew` is false for a holder that is already at work there. */
  async prepare({ id }: Pick<Card, 'id'>, isNew: boolean): Promise<Handover> {
    const { board, card, worktree } = await this.open(id);
    const { mirror, vault, work, submodules } = board.repository;
    const lane = board.workflow.lane(card.lane);
    const wasReady = worktree.isComplete && !card.standIn;
    const isHandedOver = isNew || !wasReady;
    // A merge would change the commit that is being judged, or delivered.
    const mayMerge = isHandedOver && !card.request && !card.delivery;

    // The base has seldom moved, so the branch is compared with the last one while the source is being asked.
    const lastBase = await mirror.lastBase();
    const fresh = mirror.freshBase().then((base) => work.followBase(base).then(() => base));
    const [baseCommit, policy, comments, batches, notes, isStarted, early] = await settled(
      fresh,
      fresh.then((base) => this.policies.at(board, base)),
      this.history.comments(id),
      lane.builds ? this.sent.unanswered(id, lane.id) : undefined,
      this.briefNotes.about(board, card),
      this.keeper.ensure(card, worktree, fresh),
      wasReady && mayMerge ? worktree.compareWith(lastBase).catch(() => undefined) : undefined,
    );
    const { copy = [], setup = null } = policy instanceof Refusal ? {} : policy.config;
    await work.ignore([ARTIFACT_FOLDER, ...copy]);

    let mergeTrouble: string | null = null;
    if (mayMerge && !isStarted) {
      const { isBehind, isAhead } =
        early && baseCommit === lastBase ? early : await this.keeper.compare(card, worktree, baseCommit);
      // Outside the lane where code is written, only a branch with no work of its own follows the base.
      const follows = lane.builds || !isAhead;
      if (follows && isBehind) mergeTrouble = await this.keeper.merge(card, worktree, baseCommit);
      if (follows && card.floor !== baseCommit)
        await this.door.submit(SYSTEM, id, inRepositoryOf(card, takeBase(baseCommit)));
    }
    if (isHandedOver) {
      await worktree.copyIn(copy);
      if (!isStarted) await submodules.fill(worktree.path, baseCommit, { afresh: false });
    }

    const isFetching = board.workflow.onlyReviews && (isHandedOver || !card.fetched) && lane.writes.includes('review');
    const fetched = isFetching ? await fetchNamedChange(mirror, card, baseCommit) : card.fetched;
    if (isFetching && fetched) {
      await vault.keep(id, `refs/fetched/${id}`, fetched.commit);
      await this.door.submit(SYSTEM, id, noteFetched(fetched));
    }
    const briefed = { ...card, fetched };

    const { path, branch } = worktree;
    const checks = policy instanceof Refusal ? [] : commandsOf(policy);
    const proof =
      lane.writes.includes('review') && !playsEarly(card, lane) ? await this.notes.about(board, briefed) : null;
    const all = board.repositoryNames;
    const workplace = {
      branch,
      baseBranch: board.base,
      repositories: all.length > 1 ? { own: board.repositoryName, all } : undefined,
      baseCommit: card.delivery?.landing?.onto ?? card.delivery?.mergeBase ?? baseCommit,
      mergeTrouble,
      setup,
      checks,
      proof,
      comments,
      parts: await this.parts.brief(card),
      ties: briefOnLinks(card, await this.store.getMany(relativesOf(card)), board.workflow, (one) =>
        work.branchOf(one),
      ),
    };
    return { worktree: path, branch, brief: briefFor(briefed, board.workflow, { ...workplace, batches, notes }) };
  }

  /** Call it inside `occupy`. Gives the card its worktree as it should be, without merging or asking the source. */
  async settle(cardId: string): Promise<Worktree> {
    const { board, card, worktree } = await this.open(cardId);
    const { mirror, work } = board.repository;
    const base = await mirror.lastBase();
    await work.followBase(base);
    await this.keeper.ensure(card, worktree, Promise.resolve(base));
    return worktree;
  }

  /** Merges the base into a card that waits for it where code is written. False if that takes a specialist. */
  async catchUp(cardId: string): Promise<boolean> {
    const card = await this.store.get(cardId);
    const { workflow, repository, manual } = await this.boards.of(card);
    if (attentionOf(card)?.reason !== 'base' || manual || !workflow.lane(card.lane).builds) return true;
    const base = await repository.mirror.lastBase();
    const worktree = await this.settle(cardId);
    await this.door.submit(SYSTEM, cardId, takeBase(base));
    if ((await this.keeper.merge(card, worktree, base)) !== null) return false;
    await repository.submodules.fill(worktree.path, base, { afresh: false });
    return true;
  }

  /** The card is read afresh, since whoever had the worktree last may have reclaimed it or rolled it back. */
  private async open(cardId: string) {
    const card = await this.store.get(cardId);
    if (hasLeft(card, this.config.nodeId)) throw new Outage(`${cardId} is no longer on ${this.config.name}.`);
    const board = await this.boards.of(card);
    const worktree = new Worktree(board.repository, cardId);
    await worktree.mend();
    return { board, card, worktree };
  }
}
