import { Injectable, type OnModuleDestroy } from '@nestjs/common';
import { Chore } from '../../infra/chore.js';
import { Shutdown } from '../../infra/config/shutdown.js';
import { Database, type Prisma } from '../../infra/database/database.js';
import { faultLog } from '../../infra/fault-log.js';
import { KeyedMutex } from '../../infra/keyed-mutex.js';
import type { Actor } from '../../protocol/actor.js';
import { Refusal } from '../../protocol/refusal.js';
import type { WholeBoard } from '../boards/board.js';
import { BoardsService } from '../boards/boards.service.js';
import { readHistories, type StoredHistory } from './history.reader.js';
import { addMarks, noticeEvents, removeMarks } from './mark.statements.js';
import { marksOf } from './marks.js';

const BATCH = 100;
/** A reader waits for this many cards to be counted. It is told of any more. */
const MOST_FOR_A_READER = 1000;
/** A card is counted whole, so the sweep leaves it alone while it keeps changing. */
const QUIET_MS = 60_000;
const SWEEP_EVERY_MS = 15_000;
/** Long enough for the first look at years of history. */
const TRANSACTION = { maxWait: 30_000, timeout: 600_000 };

/**
 * Keeps each card's marks in line with its history, away from the door. Each step is one transaction under one lock,
 * and replaces all that a card had, so neither a kill nor a second server can count anything twice.
 */
@Injectable()
export class Counter implements OnModuleDestroy {
  private readonly log = faultLog('dashboard');
  private readonly mutex = new KeyedMutex();
  private readonly chore = new Chore(() => this.countQuietCards().catch(this.log), SWEEP_EVERY_MS);

  constructor(
    private readonly db: Database,
    private readonly boards: BoardsService,
    private readonly shutdown: Shutdown,
  ) {}

  /** Counts what has happened on the board until now. Returns the number of cards that are still to be counted. */
  async catchUp(board: WholeBoard): Promise<number> {
    await this.notice();
    let after = 0;
    for (let counted = 0; counted < MOST_FOR_A_READER; counted += BATCH) {
      const numbers = await this.count(board, { number: { gt: after } });
      if (numbers.length < BATCH) return 0;
      after = Math.max(...numbers);
    }
    return this.db.uncountedCard.count({ where: { boardKey: board.key, number: { gt: after } } });
  }

  /** Throws the board's figures away, to be counted again from its history. */
  async recount(actor: Actor, boardId: string): Promise<{ cards: number } | Refusal> {
    const board = await this.boards.openAsAdmin(actor, boardId);
    if (board instanceof Refusal) return board;
    const where = { boardKey: board.key };
    return this.inTurn(async (db) => {
      await db.mark.deleteMany({ where });
      await db.markSum.deleteMany({ where });
      const cards = await db.$executeRaw`
        INSERT INTO "UncountedCard" ("boardKey", number, "dueAt")
        SELECT "boardKey", number, ${new Date()} FROM "Card" WHERE "boardKey" = ${board.key}
        ON CONFLICT ("boardKey", number) DO UPDATE SET "dueAt" = excluded."dueAt"`;
      return { cards };
    });
  }

  /** Starts a sweep if one is due, so that a reader finds little left to count. Nothing need wait for it. */
  sweep(): void {
    this.chore.startIfDue();
  }

  async onModuleDestroy(): Promise<void> {
    await this.chore.underWay;
  }

  private async countQuietCards(): Promise<void> {
    await this.notice();
    const where = { dueAt: { lte: new Date() } };
    for (const { boardKey } of await this.db.uncountedCard.groupBy({ by: ['boardKey'], where })) {
      while (!this.shutdown.signal.aborted) {
        if ((await this.count(await this.boards.get(boardKey), where)).length < BATCH) break;
      }
    }
  }

  private notice(): Promise<unknown> {
    return this.inTurn((db) => db.$executeRaw(noticeEvents(QUIET_MS)));
  }

  /** Counts the first of these cards, and returns their numbers. */
  private count({ key: boardKey, workflow }: WholeBoard, which: Prisma.UncountedCardWhereInput): Promise<number[]> {
    const only = (numbers: number[]) => ({ where: { boardKey, number: { in: numbers } } });
    return this.inTurn(async (db) => {
      const due = await db.uncountedCard.findMany({
        where: { boardKey, ...which },
        orderBy: { number: 'asc' },
        take: BATCH,
      });
      const numbers = due.map(({ number }) => number);
      if (numbers.length === 0) return [];

      const ids = numbers.map((number) => `${boardKey}-${number}`);
      const histories = await readHistories(db, ids);
      const marks = histories.flatMap(({ number, repository = '', ...history }) =>
        marksOf({ ...history, lastLane: workflow.last.id }).map((mark) => ({ ...mark, number, repository })),
      );
      await db.$executeRaw(removeMarks(boardKey, numbers));
      await db.$executeRaw(addMarks(boardKey, marks));

      const open = histories.filter(mayCostMore).map(({ number }) => number);
      await db.uncountedCard.deleteMany(only(numbers.filter((number) => !open.includes(number))));
      await db.uncountedCard.updateMany({ ...only(open), data: { dueAt: new Date(Date.now() + QUIET_MS) } });
      return numbers;
    });
  }

  /** Callers wait here and not at the lock, where each would hold a connection that a move may need. */
  private inTurn<T>(work: (db: Prisma.TransactionClient) => Promise<T>): Promise<T> {
    return this.mutex.run('', () =>
      this.db.$transaction(async (db) => {
        await db.$executeRaw`SELECT pg_advisory_xact_lock(hashtext('dashboard'))`;
        return work(db);
      }, TRANSACTION),
    );
  }
}

/** No event tells of a run's cost, which is stored for the last time just after its end. */
const mayCostMore = ({ events, ranUntil }: StoredHistory) =>
  ranUntil > Date.now() - QUIET_MS && events.some(({ type }) => type === 'landed');
