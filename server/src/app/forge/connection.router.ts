import { existsSync } from 'node:fs';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import { Config } from '../../infra/config/config.js';
import { faultLog } from '../../infra/fault-log.js';
import { partsOf } from '../../protocol/repository.js';
import { deliveryOf } from '../../protocol/settings/delivery.js';
import type { Board, WholeBoard } from '../boards/board.js';
import { BoardsService } from '../boards/boards.service.js';
import { Connections, KEY_IS_LOST } from './connections.js';

/** Keeps each repository's mirror on the forge for exactly as long as it delivers by pull request. */
@Injectable()
export class ConnectionRouter implements OnModuleInit {
  private readonly log = faultLog('forge');

  constructor(
    private readonly boards: BoardsService,
    private readonly connections: Connections,
    private readonly config: Config,
  ) {}

  async onModuleInit(): Promise<void> {
    await this.connections.load();
    const routeAll = (board: WholeBoard) => this.boards.viewsOf(board).forEach((view) => this.route(view));
    this.boards.onChange(routeAll);
    // It may have been changed on another node, and be of a board that this one has never read.
    this.connections.onChange((key) => void this.boards.get(partsOf(key).boardKey).then(routeAll, this.log));
    for (const { repositoryKey } of this.connections.labels())
      routeAll(await this.boards.get(partsOf(repositoryKey).boardKey));
  }

  /** For a connection that has changed. The base is asked for at once, and a failure shows where it is next needed. */
  async reroute(board: Board): Promise<void> {
    this.route(board);
    await Promise.allSettled([board.repository.mirror.freshBase()]);
  }

  private route(board: Board): void {
    const label = this.connections.labelOf(board.repositoryKey);
    const isOnForge = label && deliveryOf(this.boards.latest(board)).by === 'pull_request';
    const { mirror } = board.repository;
    const before = mirror.source;
    mirror.follow(isOnForge ? { url: label.cloneUrl, login: () => this.login(board, label.cloneUrl) } : null);
    // What this mirror has of the old source reaches the vault with its first look at the new, and other nodes may need it.
    if (mirror.source !== before && !this.config.isAlone && existsSync(mirror.path))
      void Promise.allSettled([mirror.freshBase()]);
  }

  /** A command that set out for one forge is never given the next one's credential. */
  private async login({ repositoryKey: key }: Board, url: string) {
    const connection = await this.connections.of(key);
    if (this.connections.labelOf(key)?.cloneUrl !== url) throw new Error(`${key} is no longer connected to ${url}.`);
    if (!connection) throw new Error(KEY_IS_LOST);
    return connection.forge.gitLogin();
  }
}
