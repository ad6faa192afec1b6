import { Injectable } from '@nestjs/common';
import { Database } from '../../infra/database/database.js';
import { JobQueue } from '../../infra/queue/job-queue.js';
import { SYSTEM } from '../../protocol/actor.js';
import { advanceCard } from '../../protocol/commands/advance.command.js';
import { lapseClaim } from '../../protocol/commands/claim.command.js';
import { interruptRun } from '../../protocol/commands/run.command.js';
import { jobsOwedTo } from '../../protocol/jobs.js';
import { CardDoor } from '../cards/card.door.js';
import { progressOf } from '../cards/card.store.js';
import { Dispatcher } from './dispatcher.js';

/** Brings the work in line with the database. It would keep every card going even if every job were lost. */
@Injectable()
export class Reconciler {
  constructor(
    private readonly db: Database,
    private readonly door: CardDoor,
    private readonly queue: JobQueue,
    private readonly dispatcher: Dispatcher,
  ) {}

  async reconcile(): Promise<void> {
    for (const run of await this.dispatcher.abandoned())
      await this.door.submit(SYSTEM, run.cardId, interruptRun(run.id));
    await this.lapseClaims();
    await this.staffCardsThatLackedAnAgent();
    await this.queue.drainOutbox();
    await this.resendJobs();
  }

  private async lapseClaims(): Promise<void> {
    const where = { state: 'running', agent: null, expiresAt: { lte: new Date() } };
    const claims = await this.db.run.findMany({ where, select: { cardId: true } });
    for (const { cardId } of claims) await this.door.submit(SYSTEM, cardId, lapseClaim);
  }

  private async staffCardsThatLackedAnAgent(): Promise<void> {
    const where = { waitsFor: 'agent', board: { OR: [{ agent: { not: null } }, { manual: true }] } };
    const cards = await this.db.card.findMany({ where, select: { id: true }, orderBy: { rank: 'asc' }, take: 500 });
    for (const { id } of cards) await this.door.submit(SYSTEM, id, advanceCard);
  }

  private async resendJobs(): Promise<void> {
    const select = { id: true, boardKey: true, lane: true, progress: true };
    const owed = await this.db.card.findMany({ where: { waitsFor: 'job' }, select });
    await this.queue.send(owed.flatMap((row) => jobsOwedTo({ ...row, ...progressOf(row) })));

    const crowded = await this.db.card.groupBy({ by: ['boardKey'], where: { waitsFor: { in: ['slot', 'room'] } } });
    await this.queue.send(crowded.map(({ boardKey }) => ({ kind: 'dispatch', id: `dispatch-${boardKey}`, boardKey })));
  }
}
