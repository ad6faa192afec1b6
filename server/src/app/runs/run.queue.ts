import { Injectable } from '@nestjs/common';
import { Database, type Prisma } from '../../infra/database/database.js';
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

interface Taker {
  mayStart?: boolean;
  /** Leaves out the cards that other workers hold. */
  worker?: string;
}

/** The order in which runs get a slot. Those that have their answer from a person go before any that have yet to start. */
@Injectable()
export class RunQueue {
  constructor(private readonly db: Database) {}

  async first(take: number, boardKey: Prisma.RunWhereInput['boardKey'], { mayStart = true, worker }: Taker = {}) {
    const AND = worker ? [{ card: { OR: [{ workerId: null }, { workerId: worker }] } }] : [];
    const inOrder = (where: Prisma.RunWhereInput) =>
      this.db.run.findMany({
        where: { ...where, boardKey, AND },
        select: { id: true, cardId: true, boardKey: true },
        orderBy: ORDER,
        take,
      });
    const lines = await Promise.all([
      inOrder({ state: 'running', holdsSlot: false, card: { waitsFor: 'slot' } }),
      mayStart
        ? inOrder({ state: 'queued', OR: [{ heldUntil: null }, { heldUntil: { lte: new Date() } }, FREED] })
        : [],
    ]);
    return lines.flat().slice(0, take);
  }

  async cardsOn(boardKey: string): Promise<string[]> {
    return (await this.first(SHOWN, boardKey)).map(({ cardId }) => cardId);
  }
}
