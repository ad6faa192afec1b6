import { mkdir, mkdtemp, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { Injectable, Logger } from '@nestjs/common';
import type { FitnessReport } from '../../fitness/report.js';
import { runDimensions } from '../../fitness/run.js';
import { summarize } from '../../fitness/summary.js';
import { HostExecutor } from '../../infra/executors/host.executor.js';
import { KeyedMutex } from '../../infra/keyed-mutex.js';
import { boardKeyOf, SYSTEM } from '../../protocol/actor.js';
import type { Card } from '../../protocol/card.js';
import { needsCheck, settleRequest, type CheckResult } from '../../protocol/commands/check.command.js';
import { specOf } from '../../protocol/evidence.js';
import { changeIn } from '../../protocol/facts.js';
import { Refusal } from '../../protocol/refusal.js';
import { clip, messageOf } from '../../protocol/text.js';
import type { Board } from '../boards/board.js';
import { BoardsService } from '../boards/boards.service.js';
import { Policies, type Policy } from '../boards/policies.js';
import { CardDoor } from '../cards/card.door.js';
import { CardWatch } from '../cards/card.watch.js';
import { FactGatherer } from '../cards/fact.gatherer.js';

/** A check runs the change's own code. With this as its token, the CLI inside it does not act as the owner. */
const CHECK_ENVIRONMENT = { CI: 'true', SLUICE_TOKEN: 'none' };

/** Makes fitness evidence: the base branch's checks, on a clean checkout of the commit that a request names. */
@Injectable()
export class CheckRunner {
  private readonly logger = new Logger('checks');
  /** Test suites share ports and databases, so one repository's checks run one at a time. */
  private readonly turns = new KeyedMutex();

  constructor(
    private readonly door: CardDoor,
    private readonly watch: CardWatch,
    private readonly gatherer: FactGatherer,
    private readonly boards: BoardsService,
    private readonly policies: Policies,
    private readonly executor: HostExecutor,
  ) {}

  async settle(cardId: string, requestId: number): Promise<void> {
    const board = await this.boards.get(boardKeyOf(cardId));
    const isWanted = (card: Card) => card.request?.id === requestId;
    await this.turns.run(board.repo, () =>
      this.watch.during(cardId, isWanted, async (card, cancelled) => {
        const result = await this.check(board, card, cancelled);
        // Checks that were cut short say nothing. After a shutdown the request is still there, and they run again.
        if (!cancelled.aborted) await this.door.submit(SYSTEM, cardId, settleRequest(requestId, result));
      }),
    );
  }

  /** Null if there is nothing to run, in which case the gates say why. */
  private async check(board: Board, card: Card, cancelled: AbortSignal): Promise<CheckResult | null> {
    const facts = await this.gatherer.gather(board, card, { work: true });
    const change = changeIn(facts);
    if (!change || !needsCheck(card, board, facts)) return null;
    const policy = await this.policies.at(board, change.base);
    if (policy instanceof Refusal) return null;

    const subject = { commit: change.commit, tree: change.tree, spec: specOf(card.sections), policy: policy.digest };
    try {
      const report = await this.runOnCheckout(board, change.commit, policy, cancelled);
      const { passed, ...words } = summarize(report);
      return { ...subject, outcome: passed ? 'pass' : 'fail', ...words, report };
    } catch (error) {
      const summary = `the checks could not be run: ${clip(messageOf(error), 1000)}`;
      return { ...subject, outcome: 'fault', summary, output: '', report: {} };
    }
  }

  private async runOnCheckout(
    board: Board,
    commit: string,
    policy: Policy,
    cancelled: AbortSignal,
  ): Promise<FitnessReport> {
    const { mirror, checkouts } = board.repository;
    await mkdir(checkouts, { recursive: true });
    const cwd = await mkdtemp(join(checkouts, 'check-'));
    try {
      await mirror.checkOut(commit, cwd);
      return await runDimensions(policy.dimensions, this.executor.place(cwd, CHECK_ENVIRONMENT), { signal: cancelled });
    } finally {
      // The whole folder, so that what a killed server left there goes too.
      await rm(checkouts, { recursive: true, force: true }).catch((error: unknown) => {
        this.logger.warn(`Could not remove ${checkouts}: ${messageOf(error)}`);
      });
    }
  }
}
