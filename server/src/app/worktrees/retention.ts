import { Injectable } from '@nestjs/common';
import { Chore } from '../../infra/chore.js';
import { Config } from '../../infra/config/config.js';
import { Shutdown } from '../../infra/config/shutdown.js';
import { diskUse } from '../../infra/disk-use.js';
import { Trash } from '../../infra/git/trash.js';
import { Calls } from '../../infra/team/calls.js';
import { actorOn, actorOnlyOn, boardKeyOf, denyOutsider, SYSTEM, type Actor } from '../../protocol/actor.js';
import { notFound, Refusal } from '../../protocol/refusal.js';
import type { Board, WholeBoard } from '../boards/board.js';
import { BoardsService } from '../boards/boards.service.js';
import { CardFeed } from '../cards/card.feed.js';
import { CardStore } from '../cards/card.store.js';
import { Workplaces } from '../cards/workplaces.js';
import { Inventory, type Holding } from './inventory.js';
import { Reclaimer } from './reclaimer.js';

const SWEEP_EVERY_MS = 60_000;

/** How long the sweep leaves a worktree that could not go, unless its card changes. */
const TRY_AGAIN_MS = 60 * 60_000;

export interface WorktreeView {
  cardId: string;
  lane: string;
  /** In a team, the name of the worker on whose disk it is. */
  worker: string | null;
  path: string;
  bytes: number;
  idleSince: string | null;
  goesAt: string | null;
  keptBecause: string | null;
}

export interface Reclaimed {
  cardId: string;
  savedWork: string | null;
  keptBecause: string | null;
}

const isDue = ({ idle }: Holding) => idle !== null && idle.until.getTime() <= Date.now();

/** What every worker said, unless one of them failed. */
function joined<T>(answers: { answer: T[] | Refusal }[]): T[] | Refusal {
  const all = answers.flatMap<T | Refusal>(({ answer }) => answer);
  return all.find((one) => one instanceof Refusal) ?? (all as T[]);
}

/** Decides which worktrees go, by the board's settings or at a person's word, and shows what they take up. */
@Injectable()
export class Retention {
  private readonly kept = new Map<string, { why: string; version: number; at: number }>();
  private readonly listOnWorkers;
  private readonly reclaimOnWorkers;
  private readonly chore = new Chore(
    () => this.sweepBoards().catch(this.shutdown.faultLog('worktrees')),
    SWEEP_EVERY_MS,
  );

  constructor(
    private readonly boards: BoardsService,
    private readonly cards: CardStore,
    private readonly inventory: Inventory,
    private readonly reclaimer: Reclaimer,
    private readonly workplaces: Workplaces,
    private readonly config: Config,
    private readonly shutdown: Shutdown,
    calls: Calls,
    feed: CardFeed,
  ) {
    this.listOnWorkers = calls.defineOnWorkers('worktrees', (boardKey: string) => this.listHere(boardKey));
    this.reclaimOnWorkers = calls.defineOnWorkers('reclaim', this.reclaimHere.bind(this));
    feed.onEvent('archived', () => this.chore.dueIn(0));
  }

  /** Starts a sweep if one is due. Nothing need wait for it, since it may be cut off at any step. */
  sweep(): void {
    this.chore.startIfDue();
  }

  async list(actor: Actor, boardId: string): Promise<WorktreeView[] | Refusal> {
    const board = await this.boards.open(actor, boardId);
    if (board instanceof Refusal) return board;
    return joined(await this.listOnWorkers(board.key));
  }

  /** One card's worktree, or those of a board that are finished or due. */
  async reclaim(actor: Actor, target: string): Promise<Reclaimed[] | Refusal> {
    const board = await this.boards.open(actor, boardKeyOf(target));
    if (board instanceof Refusal) return board;
    const card =
      denyOutsider(actorOn(actor, board.key)) ??
      (target.includes('-') ? await this.cards.open(actor, target) : undefined);
    if (card instanceof Refusal) return card;

    const results = joined(await this.reclaimOnWorkers(actorOnlyOn(actor, board.key), board.key, card?.id ?? null));
    const isNone = card && !(results instanceof Refusal) && results.length === 0;
    return isNone
      ? notFound(`${card.id} has no worktree${this.config.isAlone ? '' : ' on a worker that is up'}.`)
      : results;
  }

  private async listHere(boardKey: string): Promise<WorktreeView[]> {
    return Promise.all(
      (await this.holdingsOn(await this.boards.get(boardKey))).map(async (holding) => ({
        cardId: holding.worktree.cardId,
        lane: holding.lane,
        worker: this.config.isAlone ? null : this.config.name,
        path: holding.worktree.path,
        bytes: await diskUse(holding.worktree.path),
        idleSince: holding.idle?.since.toISOString() ?? null,
        goesAt: holding.idle?.until.toISOString() ?? null,
        keptBecause: this.lastRefusalOf(holding)?.why ?? null,
      })),
    );
  }

  private async reclaimHere(actor: Actor, boardKey: string, cardId: string | null): Promise<Reclaimed[]> {
    const board = await this.boards.get(boardKey);
    const chosen = (await this.holdingsOn(board)).filter((one) =>
      cardId ? one.worktree.cardId === cardId : one.isFinished || isDue(one),
    );
    return this.reclaimAll(actor, this.boards.viewsOf(board), chosen);
  }

  private async holdingsOn(board: WholeBoard): Promise<Holding[]> {
    return (await Promise.all(this.boards.viewsOf(board).map((view) => this.inventory.of(view)))).flat();
  }

  private async sweepBoards(): Promise<void> {
    const views = (await this.boards.list(SYSTEM)).flatMap((board) => this.boards.viewsOf(board));
    for (const board of views) await this.sweepRepository(board).catch(this.shutdown.faultLog('worktrees'));
  }

  private async sweepRepository(board: Board): Promise<void> {
    const holdings = await this.inventory.of(board);
    const isWorthATry = (one: Holding) => (this.lastRefusalOf(one)?.at ?? 0) + TRY_AGAIN_MS <= Date.now();
    // Only a crash leaves a reclaimed card with a folder, or an idle one with a rollback that is half done.
    const going = holdings.filter((one) => isDue(one) || (one.idle && one.standIn?.why === 'reclaim'));
    const unsettled = holdings.filter((one) => one.idle && one.standIn && !going.includes(one));
    for (const { cardId } of unsettled.map(({ worktree }) => worktree))
      await this.workplaces
        .occupy(cardId, () => this.workplaces.settle(cardId))
        .catch(this.shutdown.faultLog('worktrees'));
    await this.reclaimAll(SYSTEM, [board], going.filter(isWorthATry));
  }

  private async reclaimAll(actor: Actor, views: Board[], holdings: Holding[]): Promise<Reclaimed[]> {
    const results: Reclaimed[] = [];
    for (const holding of holdings) {
      this.shutdown.signal.throwIfAborted();
      const [{ cardId, path }, { version }] = [holding.worktree, holding];
      const result = await this.reclaimer.reclaim(actor, holding);
      if (result instanceof Refusal) {
        this.kept.set(path, { why: result.message, version, at: Date.now() });
        results.push({ cardId, savedWork: null, keptBecause: result.message });
      } else {
        this.kept.delete(path);
        results.push({ cardId, ...result, keptBecause: null });
      }
    }
    for (const { repository } of views)
      await new Trash(repository).empty(this.shutdown.signal).catch(this.shutdown.faultLog('worktrees'));
    return results;
  }

  private lastRefusalOf({ worktree, version, idle }: Holding) {
    const refusal = this.kept.get(worktree.path);
    return idle && refusal?.version === version ? refusal : undefined;
  }
}
