import { setTimeout as delay } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { Shutdown } from '../../infra/config/shutdown.js';
import { faultLog } from '../../infra/fault-log.js';
import { BoardsService } from '../boards/boards.service.js';
import { IssueCloser } from '../forge/import.closer.js';
import { ForgePoller } from '../forge/poller.js';
import { LinkFollower } from '../graph/link.follower.js';
import { Counter } from '../insights/counter.js';
import { Receipts } from '../receipts/receipts.js';
import { Pruner } from '../retention/pruner.js';
import { WebhookSender } from '../webhooks/sender.js';
import { WorkflowKeeper } from '../workflows/workflow.keeper.js';
import { Orphans } from './orphans.js';
import { Reconciler } from './reconciler.js';
import { WorkerWaits } from './worker.waits.js';

const RECONCILE_EVERY_MS = 3_000;

/** What one server does for the whole team, by itself. */
@Injectable()
export class Leader {
  private readonly log = faultLog('leader');
  private leading?: Promise<void>;
  /** Cuts short the rest between two rounds. */
  private alarm = new AbortController();

  constructor(
    private readonly boards: BoardsService,
    private readonly links: LinkFollower,
    private readonly orphans: Orphans,
    private readonly reconciler: Reconciler,
    private readonly waits: WorkerWaits,
    private readonly receipts: Receipts,
    private readonly issues: IssueCloser,
    private readonly counter: Counter,
    private readonly pruner: Pruner,
    private readonly poller: ForgePoller,
    private readonly webhooks: WebhookSender,
    private readonly workflows: WorkflowKeeper,
    private readonly shutdown: Shutdown,
  ) {}

  /** A second call does nothing. */
  begin(): void {
    this.leading ??= this.lead(this.shutdown.signal);
  }

  /** Call it once the shutdown has begun. */
  async stop(): Promise<void> {
    this.alarm.abort();
    await this.leading;
    await Promise.all([this.poller.stop(), this.webhooks.idle()]);
  }

  private async lead(signal: AbortSignal): Promise<void> {
    // A board that is resumed should get going at once.
    this.boards.onChange(() => this.alarm.abort());
    await this.poller.start();
    while (!signal.aborted) {
      this.alarm = new AbortController();
      await this.orphans.release().catch(this.log);
      await this.workflows.sweep().catch(this.log);
      await this.reconciler.reconcile().catch(this.log);
      await this.waits.review().catch(this.log);
      await this.links.follow().catch(this.log);
      await this.webhooks.reconcile().catch(this.log);
      this.receipts.sweep();
      this.issues.sweep();
      this.counter.sweep();
      this.pruner.sweep();
      await Promise.allSettled([delay(RECONCILE_EVERY_MS, undefined, { signal: this.alarm.signal })]);
    }
  }
}
