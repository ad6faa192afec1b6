import { Injectable } from '@nestjs/common';
import { Database } from '../../infra/database/database.js';
import { JobQueue } from '../../infra/queue/job-queue.js';
import { SYSTEM } from '../../protocol/actor.js';
import { advanceCard } from '../../protocol/commands/advance.command.js';
import { lapseClaim } from '../../protocol/commands/claim.command.js';
import { interruptRun } from '../../protocol/commands/run.command.js';
import { jobsOwedTo, type WaitsFor } from '../../protocol/jobs.js';
import { BoardsService } from '../boards/boards.service.js';
import { CardDoor } from '../cards/card.door.js';
import { progressOf } from '../cards/card.store.js';
import { CiService } from '../checks/ci.service.js';
import { Dispatcher } from './dispatcher.js';

/** Brings the work in line with the database. It would keep every card going even if every job were lost. */
@Injectable()
export class Reconciler {
  constructor(
    private readonly db: Database,
    private readonly boards: BoardsService,
    private readonly door: CardDoor,
    private readonly queue: JobQueue,
    private readonly ci: CiService,
    private readonly dispatcher: Dispatcher,
  ) {}

  async reconcile(): Promise<void> {
    for (const run of await this.dispatcher.abandoned())
      await this.door.submit(SYSTEM, run.cardId, interruptRun(run.id));
    await this.lapseClaims();
    await this.staffIdleCards();
    await this.queue.drainOutbox();
    await this.resendJobs();
    await this.ci.reviewWaits();
  }

  private async lapseClaims(): Promise<void> {
    const where = { state: 'running', agent: null, expiresAt: { lte: new Date() } };
    const claims = await this.db.run.findMany({ where, select: { cardId: true } });
    for (const { cardId } of claims) await this.door.submit(SYSTEM, cardId, lapseClaim);
  }

  /** Cards that a change of settings has left behind: the board has become automatic, or has been given an agent. */
  private async staffIdleCards(): Promise<void> {
    for (const { key, manual, agent, workflow } of await this.boards.list(SYSTEM)) {
      const staffed = workflow.path.filter((lane) => lane.specialist && !workflow.isLast(lane)).map(({ id }) => id);
      const OR = [
        ...(manual || agent ? [{ waitsFor: 'agent' }] : []),
        ...(manual ? [] : [{ waitsFor: 'anyone', lane: { in: staffed } }]),
      ];
      const cards = await this.db.card.findMany({
        where: { boardKey: key, OR },
        select: { id: true },
        orderBy: { number: 'asc' },
        take: 500,
      });
      for (const { id } of cards) await this.door.submit(SYSTEM, id, advanceCard);
    }
  }

  private async resendJobs(): Promise<void> {
    const select = { id: true, boardKey: true, lane: true, progress: true };
    const owed = await this.db.card.findMany({ where: { waitsFor: 'job' }, select });
    await this.queue.send(owed.flatMap((row) => jobsOwedTo({ ...row, ...progressOf(row) })));

    await this.wakeBoards('dispatch', ['slot', 'room']);
    await this.wakeBoards('follow', ['base']);
  }

  private async wakeBoards(kind: 'dispatch' | 'follow', waits: WaitsFor[]): Promise<void> {
    const boards = await this.db.card.groupBy({ by: ['boardKey'], where: { waitsFor: { in: waits } } });
    await this.queue.send(boards.map(({ boardKey }) => ({ kind, id: `${kind}-${boardKey}`, boardKey })));
  }
}
