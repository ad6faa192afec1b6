import { Injectable } from '@nestjs/common';
import { Config } from '../../infra/config/config.js';
import { isLoopback } from '../../infra/config/network.js';
import type { Actor } from '../../protocol/actor.js';
import { Refusal } from '../../protocol/refusal.js';
import { partsOf } from '../../protocol/repository.js';
import { deliveryOf } from '../../protocol/settings/delivery.js';
import { BoardsService } from '../boards/boards.service.js';
import { kindByName, split } from './connection.address.js';
import { pageOfRepository } from './connection.locator.js';
import { Connections, KEY_IS_LOST, type ConnectionLabel } from './connections.js';
import { ForgeHealth } from './forge.health.js';

export type ConnectionView = Awaited<ReturnType<ConnectionViews['of']>>;

const isoOf = (time: number | null | undefined) => (time ? new Date(time).toISOString() : null);

/** What people are told of a board's connection. */
@Injectable()
export class ConnectionViews {
  constructor(
    private readonly boards: BoardsService,
    private readonly connections: Connections,
    private readonly health: ForgeHealth,
    private readonly config: Config,
  ) {}

  async show(actor: Actor, boardId: string): Promise<ConnectionView | null | Refusal> {
    const board = await this.boards.openRepository(actor, boardId);
    if (board instanceof Refusal) return board;
    await this.connections.load();
    const label = this.connections.labelOf(board.repositoryKey);
    return label && this.of(label);
  }

  /** Where the board's repository seems to be. It calls nobody. */
  async guess(actor: Actor, boardId: string) {
    const board = await this.boards.openRepositoryAsAdmin(actor, boardId);
    if (board instanceof Refusal) return board;
    const page = await pageOfRepository(board.repo);
    if (!page) return null;
    const kind = kindByName(page.href);
    return { kind: kind ?? null, ...split(page, kind) };
  }

  async of({ repositoryKey, address, appId, importLabel, pollSeconds, connectedBy, connectedAt }: ConnectionLabel) {
    const { boardKey, repository } = partsOf(repositoryKey);
    const [board, usable] = await Promise.all([
      this.boards.of({ boardKey, repository }),
      this.connections.of(repositoryKey),
    ]);
    const { polledAt, webhookAt, failure, limitedUntil } = await this.health.shown(repositoryKey);
    const webhookUrl = this.config.link(`/api/boards/${boardKey}/forge/webhook${repository ? `/${repository}` : ''}`);
    return {
      boardId: repositoryKey,
      ...address,
      issuesOnly: deliveryOf(board).by !== 'pull_request',
      ...{ appId, importLabel, pollSeconds, connectedBy, connectedAt: connectedAt.toISOString() },
      webhookUrl,
      canCreateWebhook: !isLoopback(webhookUrl) || isLoopback(address.url),
      polledAt: isoOf(polledAt),
      webhookAt: isoOf(webhookAt),
      failure: usable ? (failure?.cause ?? null) : KEY_IS_LOST,
      failingSince: isoOf(failure?.since),
      limitedUntil: isoOf(limitedUntil),
    };
  }
}
