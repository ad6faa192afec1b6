import { Injectable } from '@nestjs/common';
import { withoutCredentials } from '../../infra/git/git.js';
import type { Remote } from '../../infra/git/remote.js';
import { denyAdmin, type Actor } from '../../protocol/actor.js';
import { conflict, invalid, Refusal } from '../../protocol/refusal.js';
import { DELIVERY, deliveryOf } from '../../protocol/settings/delivery.js';
import type { Board } from '../boards/board.js';
import { BoardsService } from '../boards/boards.service.js';
import { isRemoved, RepositoryStore, type NewRepository } from '../boards/repository.store.js';
import { CardStore } from '../cards/card.store.js';
import { ConnectionService } from '../forge/connection.service.js';
import { Connections } from '../forge/connections.js';
import { ForgeHealth } from '../forge/forge.health.js';

export type RepositoryView = Awaited<ReturnType<RepositoryService['view']>>;

/** What people can do with a board's repositories. */
@Injectable()
export class RepositoryService {
  constructor(
    private readonly boards: BoardsService,
    private readonly store: RepositoryStore,
    private readonly forges: ConnectionService,
    private readonly connections: Connections,
    private readonly health: ForgeHealth,
    private readonly cards: CardStore,
  ) {}

  /** Of a board that the caller has opened, first first. */
  async list(boardKey: string): Promise<RepositoryView[]> {
    const views = this.boards.viewsOf(await this.boards.get(boardKey));
    return Promise.all(views.filter((board) => !isRemoved(board)).map((board) => this.view(board)));
  }

  /** It may have been removed since the card landed. */
  async of(actor: Actor, cardId: string): Promise<RepositoryView | Refusal> {
    const card = await this.cards.open(actor, cardId);
    return card instanceof Refusal ? card : this.view(await this.boards.of(card));
  }

  /** A source opens the server's files and credentials to the board, so this is for those who may create one. */
  async add(actor: Actor, boardId: string, wanted: Pick<NewRepository, 'repo'>, forge?: object | null) {
    const board = denyAdmin(actor, null) ?? (await this.boards.open(actor, boardId));
    if (board instanceof Refusal) return board;
    const copy = (repo: string, login?: Remote['login']) => this.store.add(board, { ...wanted, repo }, login);
    const added = await (forge ? this.forges.copyWith(actor, wanted.repo, forge, copy) : copy(wanted.repo));
    return added instanceof Refusal ? added : this.view(added);
  }

  /** Null follows the board's settings. */
  async configure(actor: Actor, key: string, by: string | null): Promise<RepositoryView | Refusal> {
    const board = await this.openAsAdmin(actor, key, "It delivers as the board's settings say.");
    if (board instanceof Refusal) return board;
    const chosen = by === null ? null : DELIVERY.properties.by.enum.find((way) => way === by);
    if (chosen === undefined) return invalid('A repository delivers by push or by pull_request.');
    const next = chosen ?? deliveryOf(await this.boards.get(board.key)).by;
    const turnsToForge = deliveryOf(board).by === 'push' && next === 'pull_request';
    const refusal = turnsToForge ? await this.forges.denyUntried(board) : undefined;
    if (refusal) return refusal;
    // One with a connection keeps a choice of its own, so that no change to the board turns it to a forge untried.
    await this.store.deliverBy(board, this.connections.labelOf(board.repositoryKey) ? next : chosen);
    return this.view(this.boards.latest(board));
  }

  /** Its forge's credential is forgotten. */
  async remove(actor: Actor, key: string): Promise<RepositoryView | Refusal> {
    const board = await this.openAsAdmin(actor, key, 'It cannot be removed.');
    if (board instanceof Refusal) return board;
    const view = await this.view(board);
    const left =
      (await this.store.denyRemoval(board)) ??
      (view.isConnected ? await this.forges.disconnect(actor, key) : undefined);
    return left instanceof Refusal ? left : ((await this.store.remove(board)) ?? view);
  }

  async view(board: Board) {
    const isConnected = this.connections.labelOf(board.repositoryKey) !== null;
    const health = isConnected ? await this.health.shown(board.repositoryKey) : undefined;
    return {
      key: board.repositoryKey as string,
      name: board.repositoryName,
      repo: withoutCredentials(board.repo),
      base: board.base,
      landsIn: withoutCredentials(board.repository.mirror.source),
      deliversBy: deliveryOf(board).by as string,
      followsBoard: board.deliverBy === null,
      isConnected,
      forgeFailure: health?.failure?.cause ?? null,
    };
  }

  private async openAsAdmin(actor: Actor, key: string, ifFirst: string): Promise<Board | Refusal> {
    const board = await this.boards.openRepository(actor, key);
    if (board instanceof Refusal) return board;
    const isFirst = board.repositoryKey === board.key;
    return (
      denyAdmin(actor, board.key) ??
      (isFirst ? conflict(`${board.repositoryName} is the first repository of ${board.key}. ${ifFirst}`) : board)
    );
  }
}
