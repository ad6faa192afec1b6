import { Injectable } from '@nestjs/common';
import { Config } from '../../infra/config/config.js';
import { landingRef } from '../../infra/git/merges.js';
import { Calls, Unreachable } from '../../infra/team/calls.js';
import type { Card } from '../../protocol/card.js';
import type { CheckResult } from '../../protocol/commands/check.command.js';
import { checksToLand, earlierPasses, stillLands, type Findings } from '../../protocol/commands/landing.command.js';
import type { Combination } from '../../protocol/delivery.js';
import { Refusal } from '../../protocol/refusal.js';
import type { Board } from '../boards/board.js';
import { BoardsService } from '../boards/boards.service.js';
import { Placement } from '../boards/placement.js';
import { Policies } from '../boards/policies.js';
import type { Policy } from '../boards/policy.js';
import { CardWatch } from '../cards/card.watch.js';
import { FactGatherer } from '../cards/fact.gatherer.js';
import { CheckRunner } from '../checks/check.runner.js';
import type { Joined, Parcel } from './outlet.js';

interface Task {
  card: Pick<Card, 'id' | 'boardKey' | 'repository'>;
  orderId: number;
  combination: Combination & Joined & { baseTree: string };
  kinds: CheckResult['kind'][];
}

/** Has a worker check the files that the base would hold if a card landed. A server runs no repository's code. */
@Injectable()
export class CombinationChecker {
  private readonly checkOn;

  constructor(
    private readonly boards: BoardsService,
    private readonly policies: Policies,
    private readonly placement: Placement,
    private readonly watch: CardWatch,
    private readonly gatherer: FactGatherer,
    private readonly checks: CheckRunner,
    private readonly config: Config,
    calls: Calls,
  ) {
    this.checkOn = calls.define('combination', (task: Task) => this.checkHere(task));
  }

  /** Null if the checks were cut short, which says nothing. Throws `Unreachable` if it has no worker, or loses it. */
  async check(parcel: Parcel, orderId: number, policy: Policy, joined: Combination & Joined): Promise<Findings | null> {
    const { board, card } = parcel;
    const { id, boardKey, repository } = card;
    const { mirror, vault } = board.repository;
    const [baseTree, evidence] = await Promise.all([mirror.merges.treeOf(joined.onto), this.gatherer.evidence(id)]);
    const passed = earlierPasses(card, evidence, { tree: joined.tree, baseTree, policy: policy.digest });
    const kinds = checksToLand(card, board).filter((kind) => !passed.some((record) => record.kind === kind));
    if (kinds.length === 0) return { results: [], passed };

    const worker = await this.workerFor(board, card);
    if (worker instanceof Refusal) throw new Unreachable(worker.message);
    if (worker !== this.config.nodeId) await vault.note(id, landingRef(id, joined.commit), joined.commit);
    const combination = { ...joined, baseTree };
    const results = await this.checkOn(worker, { card: { id, boardKey, repository }, orderId, combination, kinds });
    return results && { results, passed };
  }

  /** The card's own comes first, as it has the commits and the installed dependencies. */
  workerFor(board: Board, card: Card): Promise<string | Refusal> {
    return this.placement.pick(board, card.id, card.worker);
  }

  private async checkHere({ card: subject, orderId, combination, kinds }: Task): Promise<CheckResult[] | null> {
    const board = await this.boards.of(subject);
    let results: CheckResult[] | null = null;
    await this.watch.during(subject.id, stillLands(board, orderId), async (card, over) => {
      await board.repository.vault.bring(card.id);
      const policy = await this.policies.at(board, combination.onto);
      if (policy instanceof Refusal) throw new Error(policy.message);
      const found = await this.checks.ofCombination({ board, card, policy, kinds }, combination, over);
      if (!over.aborted) results = found;
    });
    return results;
  }
}
