import { realpath } from 'node:fs/promises';
import { Injectable } from '@nestjs/common';
import { Shutdown } from '../../infra/config/shutdown.js';
import { Database } from '../../infra/database/database.js';
import { ForgeError, limitOf } from '../../infra/forges/forge.js';
import { folderOf } from '../../infra/git/own-checkout.js';
import { KeyedMutex } from '../../infra/keyed-mutex.js';
import { SYSTEM } from '../../protocol/actor.js';
import { isShelved, type Card } from '../../protocol/card.js';
import { reportFault } from '../../protocol/commands/publish.command.js';
import { isPublishing } from '../../protocol/publishing.js';
import { deliveriesIn, type RepositoryKey } from '../../protocol/repository.js';
import { deliveryOf } from '../../protocol/settings/delivery.js';
import { messageOf } from '../../protocol/text.js';
import type { Board } from '../boards/board.js';
import { BoardsService } from '../boards/boards.service.js';
import { CardDoor } from '../cards/card.door.js';
import { CardStore } from '../cards/card.store.js';
import { CardWatch } from '../cards/card.watch.js';
import { Lander } from './lander.js';
import type { Outlet } from './outlet.js';
import { PullRequestOutlet } from './pull-request.outlet.js';
import { PushOutlet } from './push.outlet.js';

/** Looking again at cards that wait takes at most one part in this many of the time, however many they are. */
const REST_FACTOR = 10;

/** Lands one card at a time for each repository, in the order asked. A card that has to wait lets the others pass. */
@Injectable()
export class MergeQueue {
  private readonly repositories = new KeyedMutex();
  /** The repositories that are being worked on, and whether each was woken again meanwhile. */
  private readonly working = new Map<RepositoryKey, boolean>();
  private readonly atWork = new Map<RepositoryKey, string>();
  private readonly restUntil = new Map<RepositoryKey, number>();

  constructor(
    private readonly db: Database,
    private readonly boards: BoardsService,
    private readonly cards: CardStore,
    private readonly watch: CardWatch,
    private readonly door: CardDoor,
    private readonly lander: Lander,
    private readonly push: PushOutlet,
    private readonly pullRequest: PullRequestOutlet,
    private readonly shutdown: Shutdown,
  ) {}

  /** A second call for one repository returns at once, so that a long queue holds one worker and not many. */
  async work(key: RepositoryKey): Promise<void> {
    const isUnderWay = this.working.has(key);
    this.working.set(key, true);
    if (isUnderWay) return;
    try {
      while (this.working.get(key)) {
        this.working.set(key, false);
        await this.pass(key);
      }
    } finally {
      this.working.delete(key);
    }
  }

  /** The id of the repository's card whose turn it is. */
  cardAtWork(key: RepositoryKey): string | undefined {
    return this.atWork.get(key);
  }

  private async pass(key: RepositoryKey): Promise<void> {
    const where = { ...deliveriesIn(key), state: 'queued' };
    const line = await this.db.delivery.findMany({ where, select: { cardId: true }, orderBy: { since: 'asc' } });
    const isResting = Date.now() < (this.restUntil.get(key) ?? 0);
    let wasted = 0;
    for (const { cardId } of line) {
      const [card, began] = [await this.cards.get(cardId), Date.now()];
      if (isResting && card.delivery?.wait) continue;
      if ((await this.serve(card)).version === card.version) wasted += Date.now() - began;
    }
    if (!isResting) this.restUntil.set(key, Date.now() + Math.min(wasted * REST_FACTOR, 60_000));
  }

  /** A card that loses a race for the base keeps its place, and tries again. */
  private async serve(card: Card): Promise<Card> {
    const board = await this.boards.of(card);
    if (this.shutdown.signal.aborted || !(await isWorthATry(board, card, this.outletOf(board, card)))) return card;
    await this.repositories.run(await identityOf(board.repository.mirror.source), () => {
      this.atWork.set(board.repositoryKey, card.id);
      return this.attempt(board, card).finally(() => this.atWork.delete(board.repositoryKey));
    });
    const after = await this.cards.get(card.id);
    return after.version !== card.version && !after.delivery?.wait ? this.serve(after) : after;
  }

  private attempt(board: Board, { id, delivery }: Card): Promise<void> {
    const isWanted = (card: Card) => card.delivery?.order?.id === delivery?.order?.id && mayGoOn(board, card);
    return this.watch.during(id, isWanted, async (card, signal) => {
      const { commit, order } = card.delivery ?? {};
      if (!commit || !order) return;
      try {
        const latest = this.boards.latest(board);
        await this.lander.land({ board: latest, card, commit, order, outlet: this.outletOf(latest, card), signal });
      } catch (error) {
        const cause = error instanceof ForgeError ? error.message : `A fault of the machine: ${messageOf(error)}`;
        const fault = { cause, limitedUntil: limitOf(error) };
        if (!signal.aborted) await this.door.submit(SYSTEM, id, reportFault(order.id, fault));
      }
    });
  }

  private outletOf(board: Board, { delivery }: Card): Outlet {
    return (delivery?.push ?? deliveryOf(board)).by === 'pull_request' ? this.pullRequest : this.push;
  }
}

/** Two boards may spell one folder in two ways. */
async function identityOf(source: string): Promise<string> {
  const folder = folderOf(source);
  return folder === undefined ? source : realpath(folder).catch(() => folder);
}

/** No pause holds up finding out what became of a push. */
const mayGoOn = (board: Board, card: Card) => card.delivery?.push !== undefined || !(board.paused || isShelved(card));

async function isWorthATry(board: Board, card: Card, outlet: Outlet): Promise<boolean> {
  const { commit = '', order, wait } = card.delivery ?? {};
  if (order?.goal !== 'land' || !mayGoOn(board, card) || wait?.on === 'person') return false;
  if (isPublishing(card, board)) return false;
  if (wait?.on === 'ci' || wait?.on === 'forge') return (await outlet.hasNews?.({ board, card, commit })) ?? true;
  if (wait?.on === 'base') return (await board.repository.mirror.recentBase().catch(() => wait.commit)) !== wait.commit;
  return (wait?.until ?? 0) <= Date.now();
}
