import { Injectable } from '@nestjs/common';
import { noop } from 'es-toolkit';
import { Config } from '../../infra/config/config.js';
import { Shutdown } from '../../infra/config/shutdown.js';
import { Disk } from '../../infra/disk.js';
import { Executors } from '../../infra/executors/executors.js';
import { faultLog } from '../../infra/fault-log.js';
import { JobQueue } from '../../infra/queue/job-queue.js';
import { Bus } from '../../infra/team/bus.js';
import { Nodes } from '../../infra/team/nodes.js';
import { SYSTEM } from '../../protocol/actor.js';
import { advanceCard } from '../../protocol/commands/advance.command.js';
import { repositoryKeyOf } from '../../protocol/repository.js';
import { Scout } from '../boards/scout.js';
import { CardDoor } from '../cards/card.door.js';
import { CardWorkers } from '../cards/card.workers.js';
import { Guests } from '../cards/guests.js';
import { BaseFollower } from '../checks/base.follower.js';
import { CheckRunner } from '../checks/check.runner.js';
import { CheckStarts } from '../checks/check.starts.js';
import { MergeQueue } from '../delivery/merge-queue.js';
import { Publisher } from '../forge/publisher.js';
import { LinkFollower } from '../graph/link.follower.js';
import { WebhookSender } from '../webhooks/sender.js';
import { RefSweeper } from '../worktrees/ref.sweeper.js';
import { Retention } from '../worktrees/retention.js';
import { Dispatcher } from './dispatcher.js';
import { Drain } from './drain.js';
import { JobRouter } from './job.router.js';
import { Leader } from './leader.js';
import { Orphans } from './orphans.js';
import { Reconciler } from './reconciler.js';

const SWEEP_EVERY_MS = 3_000;

/** The part of a node that works by itself: it joins the team, takes jobs, and leads when that falls to it. */
@Injectable()
export class Worker {
  private sweeps?: NodeJS.Timeout;

  constructor(
    private readonly queue: JobQueue,
    private readonly router: JobRouter,
    private readonly door: CardDoor,
    private readonly checks: CheckRunner,
    private readonly follower: BaseFollower,
    private readonly links: LinkFollower,
    private readonly mergeQueue: MergeQueue,
    private readonly publisher: Publisher,
    private readonly dispatcher: Dispatcher,
    private readonly reconciler: Reconciler,
    private readonly orphans: Orphans,
    private readonly retention: Retention,
    private readonly refs: RefSweeper,
    private readonly webhooks: WebhookSender,
    private readonly leader: Leader,
    private readonly scout: Scout,
    private readonly workers: CardWorkers,
    private readonly guests: Guests,
    private readonly drain: Drain,
    private readonly nodes: Nodes,
    private readonly bus: Bus,
    private readonly checkStarts: CheckStarts,
    private readonly disk: Disk,
    private readonly executors: Executors,
    private readonly config: Config,
    private readonly shutdown: Shutdown,
  ) {}

  async start(): Promise<void> {
    await this.nodes.join();
    await this.bus.connect();
    await this.executors.endLeftovers();
    await this.recover();
    await this.scout.start();
    await this.queue.start((job) => this.router.route(job), {
      advance: async ({ cardId }) => {
        await this.door.submit(SYSTEM, cardId, advanceCard);
      },
      check: async ({ cardId, requestId }) => {
        if (await this.workers.mayCheckHere(cardId)) await this.checks.settle(cardId, requestId);
      },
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
    // After a restore, the first request must not meet a card whose worker is no more.
    if (this.config.isAlone) await this.orphans.release();
    this.nodes.onLook(() => this.nodes.leads && !this.shutdown.signal.aborted && this.leader.begin());
    await this.nodes.become({ state: 'up' });
    this.sweep();
    this.sweeps = setInterval(() => this.sweep(), SWEEP_EVERY_MS);
  }

  private sweep(): void {
    this.refs.sweep();
    if (this.config.role.works) this.retention.sweep();
  }

  /** Stops every agent and check. Their cards go on at the next start, or with `handsOver` on another worker. */
  async stop({ handsOver }: { handsOver: boolean }): Promise<void> {
    this.shutdown.abort();
    clearInterval(this.sweeps);
    await this.leader.stop();
    await Promise.all([this.queue.stop(), this.dispatcher.idle(), this.guests.dismissAll('Sluice was stopped.')]);
    if (handsOver && this.drain.applies) await this.drain.finish().catch(faultLog('workers'));
    // Without the database it cannot say so, and is then missed only when it stays away.
    await this.nodes.become({ state: 'left' }).catch(noop);
  }

  /** What a full disk cut short counts against no cap. */
  private async recover(): Promise<void> {
    if (!this.disk.hasJustBeenFull) return this.reconciler.recover('died');
    await this.checkStarts.forgive(this.config.nodeId);
    await this.reconciler.recover('disk_full');
    this.disk.forgetLastTime();
  }
}
