import { Injectable } from '@nestjs/common';
import { Config } from '../../infra/config/config.js';
import { Database, type Prisma } from '../../infra/database/database.js';
import { JobQueue } from '../../infra/queue/job-queue.js';
import { SYSTEM } from '../../protocol/actor.js';
import { castingsFor } from '../../protocol/casting.js';
import { lapseClaim } from '../../protocol/commands/claim.command.js';
import { interruptRun, type Interruption } from '../../protocol/commands/failure.command.js';
import { stopAsking } from '../../protocol/commands/plan.command.js';
import { explainWait } from '../../protocol/commands/slot.command.js';
import { releaseTerminal } from '../../protocol/commands/terminal-claim.command.js';
import { jobsOwedTo } from '../../protocol/jobs.js';
import { repositoryKeyOf } from '../../protocol/repository.js';
import type { WholeBoard } from '../boards/board.js';
import { BoardsService } from '../boards/boards.service.js';
import { CardDoor } from '../cards/card.door.js';
import { progressOf } from '../cards/card.store.js';
import { CardWorkers } from '../cards/card.workers.js';
import { CiService } from '../checks/ci.service.js';

/** Brings the work in line with the database. It would keep every card going even if every job were lost. */
@Injectable()
export class Reconciler {
  /** A board is a new object whenever its settings change. */
  private readonly seen = new WeakSet<WholeBoard>();

  constructor(
    private readonly db: Database,
    private readonly boards: BoardsService,
    private readonly door: CardDoor,
    private readonly workers: CardWorkers,
    private readonly queue: JobQueue,
    private readonly ci: CiService,
    private readonly config: Config,
  ) {}

  /** For a node that has just started. It plays no run yet, so it need not wait for the leases of those that it had. */
  async recover(how: 'died' | 'disk_full'): Promise<void> {
    const card = { OR: [{ workerId: null }, { workerId: this.config.nodeId }] };
    await this.interruptRuns({ card }, how);
    const inTerminals = await this.db.run.findMany({
      where: { card, state: 'running', agent: null, tokenHash: { not: null } },
    });
    for (const { id, cardId } of inTerminals)
      await this.door.submit(SYSTEM, cardId, releaseTerminal(id, 'interrupted'));
  }

  async reconcile(): Promise<void> {
    await this.interruptRuns({ leaseUntil: { lte: new Date() } }, 'lost');
    await this.lapseClaims();
    await this.explainWaits();
    for (const board of await this.boards.list(SYSTEM)) {
      await this.reviewHolds(board);
      if (!board.paused) await this.staffIdleCards(board);
    }
    await this.queue.drainOutbox();
    await this.resendJobs();
    await this.ci.reviewWaits();
  }

  private async interruptRuns(which: Prisma.RunWhereInput, how: Interruption): Promise<void> {
    const where = { state: 'running', agent: { not: null }, ...which };
    for (const { id, cardId } of await this.db.run.findMany({ where, select: { id: true, cardId: true } })) {
      await this.door.submit(SYSTEM, cardId, interruptRun(id, how));
    }
  }

  /** New settings may free a run that is held back: a larger budget, or another agent. Or a plan that waits. */
  private async reviewHolds(board: WholeBoard): Promise<void> {
    if (this.seen.has(board)) return;
    const where = { state: 'queued', boardKey: board.key, heldUntil: { not: null } };
    await this.db.run.updateMany({ where, data: { heldUntil: null } });
    const asking = await this.db.$queryRaw<{ id: string }[]>`
      SELECT id FROM "Card" WHERE "boardKey" = ${board.key} AND "needsPersonSince" IS NOT NULL
        AND strpos(progress::text, '"reason":"plan_approval"') > 0`;
    for (const { id } of asking) await this.door.submit(SYSTEM, id, stopAsking);
    this.seen.add(board);
  }

  /** The dispatcher looks only at the first in line, so what the others say would go out of date. */
  private async explainWaits(): Promise<void> {
    const parked = { state: 'running', agent: { not: null }, holdsSlot: false };
    // In a team a jam is one worker's, and `WorkerWaits` tells of it.
    const isJammed = this.config.isAlone && (await this.db.run.count({ where: parked })) >= this.config.maxAgents;
    // Matched as text, because Postgres's JSON operators fail on some strings that a card may hold.
    const upToDate = isJammed ? '"hold":{"reason":"max_agents"' : '"hold":null';
    const runs = await this.db.$queryRaw<{ id: string; cardId: string }[]>`
      SELECT run.id, run."cardId" FROM "Run" run JOIN "Card" card ON card.id = run."cardId"
      LEFT JOIN "Run" other ON other.id = run."heldById"
      WHERE run.state = 'queued' AND (run."heldUntil" IS NULL OR run."heldUntil" <= ${new Date()}
          OR other.state <> 'running' OR (other.agent IS NOT NULL AND NOT other."holdsSlot"))
        AND strpos(card.progress::text, ${upToDate}) = 0
      LIMIT 500`;
    for (const { id, cardId } of runs) await this.door.submit(SYSTEM, cardId, explainWait(id, isJammed));
  }

  private async lapseClaims(): Promise<void> {
    const where = { state: 'running', agent: null, expiresAt: { lte: new Date() } };
    const claims = await this.db.run.findMany({ where, select: { cardId: true } });
    for (const { cardId } of claims) await this.door.submit(SYSTEM, cardId, lapseClaim);
  }

  /** Cards that a change of settings has left behind: the board has become automatic, or has been given an agent. */
  private async staffIdleCards(board: WholeBoard): Promise<void> {
    const { key, manual, workflow } = board;
    const staffed = workflow.path.filter((lane) => lane.specialist && !workflow.isLast(lane));
    const cast = workflow.path.filter((lane) => manual || castingsFor(board, lane.specialist).length > 0);
    const OR = [
      { waitsFor: 'agent', lane: { in: cast.map(({ id }) => id) } },
      ...(manual ? [] : [{ waitsFor: 'anyone', lane: { in: staffed.map(({ id }) => id) } }]),
    ];
    const cards = await this.db.card.findMany({
      where: { boardKey: key, OR },
      select: { id: true },
      orderBy: { number: 'asc' },
      take: 500,
    });
    for (const { id } of cards) await this.workers.advance(id);
  }

  private async resendJobs(): Promise<void> {
    const select = { id: true, boardKey: true, lane: true, progress: true };
    // On a paused board any number of cards may be due, and only a move that was asked for has anything to do.
    const moving = await this.db.$queryRaw<{ id: string }[]>`
      SELECT id FROM "Card" JOIN "Board" ON key = "boardKey"
      WHERE paused AND "waitsFor" = 'job' AND strpos(progress::text, '"request":null') = 0`;
    const OR = [{ board: { paused: false } }, { id: { in: moving.map(({ id }) => id) } }];
    const owed = await this.db.card.findMany({ where: { waitsFor: 'job', OR }, select });
    await this.queue.send(owed.flatMap((row) => jobsOwedTo({ ...row, ...progressOf(row) })));

    await this.wakeBoards();
    await this.wakeRepositories('follow', { waitsFor: 'base' });
    await this.wakeRepositories('land', { delivery: { state: 'queued' } });
    const behind = await this.db.delivery.findMany({
      where: { publishAt: { lte: new Date() } },
      select: { cardId: true },
    });
    await this.queue.send(behind.map(({ cardId }) => ({ kind: 'publish', id: `publish-${cardId}`, cardId })));
  }

  private async wakeBoards(): Promise<void> {
    const boards = await this.db.card.groupBy({ by: ['boardKey'], where: { waitsFor: { in: ['slot', 'room'] } } });
    await this.queue.send(boards.map(({ boardKey }) => ({ kind: 'dispatch', id: `dispatch-${boardKey}`, boardKey })));
  }

  private async wakeRepositories(kind: 'follow' | 'land', where: Prisma.CardWhereInput): Promise<void> {
    const found = await this.db.card.groupBy({ by: ['boardKey', 'repository'], where });
    await this.queue.send(found.map((one) => ({ kind, id: `${kind}-${repositoryKeyOf(one)}`, ...one })));
  }
}
