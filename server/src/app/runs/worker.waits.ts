import { Injectable } from '@nestjs/common';
import { Config } from '../../infra/config/config.js';
import { Database } from '../../infra/database/database.js';
import { faultLog } from '../../infra/fault-log.js';
import { SYSTEM } from '../../protocol/actor.js';
import type { Card, Progress } from '../../protocol/card.js';
import { noteWorkerWait } from '../../protocol/commands/worker.command.js';
import { demandOf, mustMove, whyWaiting } from '../../protocol/placement.js';
import { BoardsService } from '../boards/boards.service.js';
import { Placement } from '../boards/placement.js';
import { CardDoor } from '../cards/card.door.js';
import { progressOf } from '../cards/card.store.js';
import { Handovers } from '../cards/handovers.js';

/** The rest of the leader's round must not wait for thousands of saves. */
const IN_ONE_ROUND = 200;

/** Handing over takes a worker's time from its runs. */
const MOVES_AT_ONCE = 8;

type Row = Pick<Card, 'id' | 'boardKey' | 'lane' | 'version'>;
type Waiting = Row & Progress;

/** Says on each card that waits for a worker why it does, and moves those whose worker is no longer fit for them. */
@Injectable()
export class WorkerWaits {
  private readonly log = faultLog('workers');
  private readonly moving = new Set<string>();
  /** A long line hardly changes from one round to the next, so only the cards that have are read again. */
  private known = new Map<string, Waiting>();

  constructor(
    private readonly db: Database,
    private readonly door: CardDoor,
    private readonly boards: BoardsService,
    private readonly placement: Placement,
    private readonly handovers: Handovers,
    private readonly config: Config,
  ) {}

  async review(): Promise<void> {
    const cards = this.config.isAlone ? [] : await this.waiting();
    const workers = cards.length > 0 ? await this.placement.loadedWorkers() : [];
    let saves = 0;
    for (const card of cards) {
      const board = await this.boards.of(card);
      const demand = demandOf(board, card);
      const isMoot = board.paused && !card.request;
      if (!isMoot && card.worker && mustMove(card, workers, demand)) this.move(card.worker, card.id);
      const why = isMoot ? undefined : whyWaiting(card, workers, demand);
      if (why !== card.workerWait && saves++ < IN_ONE_ROUND)
        await this.door.submit(SYSTEM, card.id, noteWorkerWait(card.version, why));
    }
  }

  private move(worker: string, cardId: string): void {
    if (this.moving.has(cardId) || this.moving.size >= MOVES_AT_ONCE) return;
    this.moving.add(cardId);
    void this.handovers
      .ask(worker, cardId)
      .catch(this.log)
      .finally(() => this.moving.delete(cardId));
  }

  private async waiting(): Promise<Waiting[]> {
    const where = { waitsFor: { in: ['job', 'slot'] } };
    const all = await this.db.card.findMany({ where, select: { id: true, version: true }, orderBy: { rank: 'asc' } });
    const changed = all.filter(({ id, version }) => this.known.get(id)?.version !== version).map(({ id }) => id);
    const rows = await this.db.$queryRaw<(Row & { progress: object })[]>`
      SELECT id, "boardKey", lane, version, progress FROM "Card" WHERE id = ANY(${changed}::text[])`;
    for (const row of rows) this.known.set(row.id, { ...row, ...progressOf(row) });
    const cards = all.flatMap(({ id }) => this.known.get(id) ?? []);
    this.known = new Map(cards.map((card) => [card.id, card]));
    return cards;
  }
}
