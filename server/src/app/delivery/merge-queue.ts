import { realpath } from 'node:fs/promises';
import { Injectable } from '@nestjs/common';
import { Shutdown } from '../../infra/config/shutdown.js';
import { Database } from '../../infra/database/database.js';
import { ForgeError, limitOf } from '../../infra/forges/forge.js';
import { folderOf } from '../../infra/git/own-checkout.js';
import { KeyedMutex } from '../../infra/keyed-mutex.js';
import { Calls, Unreachable } from '../../infra/team/calls.js';
import { Nodes } from '../../infra/team/nodes.js';
import { SYSTEM } from '../../protocol/actor.js';
import type { Card } from '../../protocol/card.js';
import { holdDelivery } from '../../protocol/commands/delivery.command.js';
import { mayGoOn, stillLands, waitForWorker } from '../../protocol/commands/landing.command.js';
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
import { CombinationChecker } from './combination.checker.js';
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
  private readonly askAtWork;

  constructor(
    private readonly db: Database,
    private readonly boards: BoardsService,
    private readonly cards: CardStore,
    private readonly watch: CardWatch,
    private readonly door: CardDoor,
    private readonly lander: Lander,
    private readonly checker: CombinationChecker,
    private readonly push: PushOutlet,
    private readonly pullRequest: PullRequestOutlet,
    private readonly nodes: Nodes,
    private readonly shutdown: Shutdown,
    calls: Calls,
  ) {
    this.askAtWork = calls.defineIfLed('landing.atWork', (keys: RepositoryKey[]) =>
      keys.flatMap((key) => this.atWork.get(key) ?? []),
    );
  }

  /** A second call for one repository returns at once, so that a long queue holds one worker and not many. */
  async work(key: RepositoryKey): Promise<void> {
    // A job may have been meant for this server when it last led.
    if (!this.nodes.leads) return;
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

  /** The ids of these repositories' cards whose turn it is. */
  async cardsAtWork(keys: RepositoryKey[]): Promise<string[]> {
    return (await this.askAtWork(keys)) ?? [];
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
    if (this.shutdown.signal.aborted || !(await this.isWorthATry(board, card))) return card;
    await this.repositories.run(await identityOf(board.repository.mirror.source), () => {
      this.atWork.set(board.repositoryKey, card.id);
      return this.attempt(board, card).finally(() => this.atWork.delete(board.repositoryKey));
    });
    const after = await this.cards.get(card.id);
    return after.version !== card.version && !after.delivery?.wait ? this.serve(after) : after;
  }

  private async isWorthATry(board: Board, card: Card): Promise<boolean> {
    const { commit = '', order, wait } = card.delivery ?? {};
    if (order?.goal !== 'land' || !mayGoOn(board, card) || wait?.on === 'person') return false;
    if (isPublishing(card, board)) return false;
    if (wait?.on === 'ci' || wait?.on === 'forge')
      return (await this.outletOf(board, card).hasNews?.({ board, card, commit })) ?? true;
    if (wait?.on === 'base')
      return (await board.repository.mirror.recentBase().catch(() => wait.commit)) !== wait.commit;
    if (wait?.on === 'worker') return typeof (await this.checker.workerFor(board, card)) === 'string';
    return (wait?.until ?? 0) <= Date.now();
  }

  private attempt(board: Board, { id, delivery }: Card): Promise<void> {
    return this.watch.during(id, stillLands(board, delivery?.order?.id), async (card, signal) => {
      const { commit, order } = card.delivery ?? {};
      if (!commit || !order) return;
      try {
        const latest = this.boards.latest(board);
        await this.lander.land({ board: latest, card, commit, order, outlet: this.outletOf(latest, card), signal });
      } catch (error) {
        await this.nodes.confirmLead();
        if (!signal.aborted) await this.door.submit(SYSTEM, id, afterError(order.id, error));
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

/** A worker or a Redis that is lost uses up no try. */
function afterError(orderId: number, error: unknown) {
  if (error instanceof Unreachable) return holdDelivery(orderId, waitForWorker(error.message));
  const cause = error instanceof ForgeError ? error.message : `A fault of the machine: ${messageOf(error)}`;
  return reportFault(orderId, { cause, limitedUntil: limitOf(error) });
}
