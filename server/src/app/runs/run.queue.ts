import { Injectable } from '@nestjs/common';
import { Database, type Prisma } from '../../infra/database/database.js';
import type { Card } from '../../protocol/card.js';
import { AT_WORK } from '../cards/builders.js';

const SHOWN = 200;

/** The most urgent first. Then the furthest lane, to finish what is begun, and in it the highest card. */
const ORDER = [
  { urgency: 'asc' },
  { stage: 'desc' },
  { rank: 'asc' },
  { cardNumber: 'asc' },
] satisfies Prisma.RunOrderByWithRelationInput[];

/** Worked out on each look, so that no end of a run can be missed, whatever job is lost. */
const FREED = { heldBy: { is: { NOT: AT_WORK } } } satisfies Prisma.RunWhereInput;

/** Which of the runs that have yet to start are of interest. */
interface Starts {
  /** Leaves out the cards that other workers hold. */
  workers?: string[];
  /** Cards that no worker would take. Leaves out those that ask the same, which may be thousands. */
  unlike?: Card[];
}

/** Spelled out, since `NOT` of a comparison with null is not true. */
const differsFrom = ({ boardKey, run, repository }: Card): Prisma.RunWhereInput => ({
  OR: [
    { boardKey: { not: boardKey } },
    { specialist: { not: run?.specialist ?? null } },
    {
      card: {
        OR: [
          { workerId: { not: null } },
          { repository: { not: repository ?? null } },
          ...(repository ? [{ repository: null }] : []),
        ],
      },
    },
  ],
});

const startable = ({ workers, unlike = [] }: Starts): Prisma.RunWhereInput => ({
  state: 'queued',
  OR: [{ heldUntil: null }, { heldUntil: { lte: new Date() } }, FREED],
  AND: unlike.map(differsFrom),
  card: workers && { OR: [{ workerId: null }, { workerId: { in: workers } }] },
});

/** The order in which runs get a slot. Those that have their answer from a person go before any that have yet to start. */
@Injectable()
export class RunQueue {
  constructor(private readonly db: Database) {}

  async first(
    take: number,
    boardKey: Prisma.RunWhereInput['boardKey'],
    starts: Starts | false = {},
    except?: string[],
  ) {
    const inOrder = (where: Prisma.RunWhereInput) =>
      this.db.run.findMany({
        where: { ...where, boardKey, id: except && { notIn: except } },
        select: { id: true, cardId: true, boardKey: true },
        orderBy: ORDER,
        take,
      });
    const lines = await Promise.all([
      inOrder({ state: 'running', holdsSlot: false, card: { waitsFor: 'slot' } }),
      starts ? inOrder(startable(starts)) : [],
    ]);
    return lines.flat().slice(0, take);
  }

  async cardsOn(boardKey: string): Promise<string[]> {
    return (await this.first(SHOWN, boardKey)).map(({ cardId }) => cardId);
  }
}
