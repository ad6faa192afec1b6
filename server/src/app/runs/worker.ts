import { setTimeout as delay } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { Shutdown } from '../../infra/config/shutdown.js';
import { Executors } from '../../infra/executors/executors.js';
import { JobQueue } from '../../infra/queue/job-queue.js';
import { faultLog } from '../../infra/fault-log.js';
import { SYSTEM } from '../../protocol/actor.js';
import { advanceCard } from '../../protocol/commands/advance.command.js';
import { repositoryKeyOf } from '../../protocol/repository.js';
import { BoardsService } from '../boards/boards.service.js';
import { CardDoor } from '../cards/card.door.js';
import { BaseFollower } from '../checks/base.follower.js';
import { CheckRunner } from '../checks/check.runner.js';
import { MergeQueue } from '../delivery/merge-queue.js';
import { IssueCloser } from '../forge/import.closer.js';
import { ForgePoller } from '../forge/poller.js';
import { Publisher } from '../forge/publisher.js';
import { LinkFollower } from '../graph/link.follower.js';
import { Counter } from '../insights/counter.js';
import { Receipts } from '../receipts/receipts.js';
import { WebhookSender } from '../webhooks/sender.js';
import { WorkflowKeeper } from '../workflows/workflow.keeper.js';
import { Retention } from '../worktrees/retention.js';
import { Dispatcher } from './dispatcher.js';
import { Reconciler } from './reconciler.js';

const RECONCILE_EVERY_MS = 3_000;

/** The part of the server that works by itself: it takes jobs, and reconciles. */
@Injectable()
export class Worker {
  private readonly log = faultLog('worker');
  private reconciling?: Promise<void>;
  /** Cuts short the rest between two rounds. */
  private alarm = new AbortController();

  constructor(
    private readonly queue: JobQueue,
    private readonly boards: BoardsService,
    private readonly door: CardDoor,
    private readonly checks: CheckRunner,
    private readonly follower: BaseFollower,
    private readonly links: LinkFollower,
    private readonly mergeQueue: MergeQueue,
    private readonly publisher: Publisher,
    private readonly dispatcher: Dispatcher,
    private readonly reconciler: Reconciler,
    private readonly retention: Retention,
    private readonly receipts: Receipts,
    private readonly issues: IssueCloser,
    private readonly counter: Counter,
    private readonly poller: ForgePoller,
    private readonly webhooks: WebhookSender,
    private readonly workflows: WorkflowKeeper,
    private readonly executors: Executors,
    private readonly shutdown: Shutdown,
  ) {}

  async start(): Promise<void> {
    await this.executors.endLeftovers();
    await this.reconciler.recover();
    await this.queue.start({
      advance: async ({ cardId }) => {
        await this.door.submit(SYSTEM, cardId, advanceCard);
      },
      check: ({ cardId, requestId }) => this.checks.settle(cardId, requestId),
      follow: (job) => this.follower.follow(repositoryKeyOf(job)),
      land: (job) => this.mergeQueue.work(repositoryKeyOf(job)),
      links: ({ boardKey }) => this.links.follow(boardKey),
      publish: ({ cardId }) => this.publisher.work(cardId),
      webhook: ({ targetIds }) => {
        this.webhooks.wake(targetIds);
        return Promise.resolve();
      },
      dispatch: ({ boardKey }) => this.dispatcher.dispatch(boardKey),
    });
    // A board that is resumed should get going at once.
    this.boards.onChange(() => this.alarm.abort());
    await this.poller.start();
    this.reconciling = this.keepReconciling(this.shutdown.signal);
  }

  /** Stops every agent and check. Their cards go on at the next start. */
  async stop(): Promise<void> {
    this.shutdown.abort();
    this.alarm.abort();
    await this.reconciling;
    await Promise.all([this.queue.stop(), this.dispatcher.idle(), this.poller.stop(), this.webhooks.idle()]);
  }

  private async keepReconciling(signal: AbortSignal): Promise<void> {
    while (!signal.aborted) {
      this.alarm = new AbortController();
      await this.workflows.sweep().catch(this.log);
      await this.reconciler.reconcile().catch(this.log);
      await this.links.follow().catch(this.log);
      await this.webhooks.reconcile().catch(this.log);
      this.retention.sweep();
      this.receipts.sweep();
      this.issues.sweep();
      this.counter.sweep();
      await Promise.allSettled([delay(RECONCILE_EVERY_MS, undefined, { signal: this.alarm.signal })]);
    }
  }
}
