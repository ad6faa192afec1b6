import { Injectable } from '@nestjs/common';
import { pick } from 'es-toolkit';
import { isFlakyCheck } from '../../protocol/forge-checks.js';
import { repositoryKeyOf, type RepositoryKey } from '../../protocol/repository.js';
import { BoardsService } from '../boards/boards.service.js';
import { Connections } from './connections.js';
import { ForgeHealth } from './forge.health.js';
import { ForgeChecks } from './news.checks.js';

export type NewsView = Awaited<ReturnType<NewsReader['view']>>;

/** Shows what was last read of a card's pull request. It never asks the forge, however many people look. */
@Injectable()
export class NewsReader {
  constructor(
    private readonly boards: BoardsService,
    private readonly connections: Connections,
    private readonly health: ForgeHealth,
    private readonly checks: ForgeChecks,
  ) {}

  /** For a caller who has been allowed to read the card. */
  async view(boardKey: string, repositoryName: string | null, { state, head }: { state: string; head: string }) {
    const [first] = (await this.boards.get(boardKey)).repositoryNames;
    const repositoryKey = repositoryKeyOf({ boardKey, repository: repositoryName === first ? null : repositoryName });
    const { checks } = await this.checks.kept(repositoryKey, head);
    return {
      checks: checks.map((check) => ({
        ...pick(check, ['name', 'state', 'summary', 'url']),
        flaky: isFlakyCheck(check),
      })),
      stale: state === 'merged' ? null : await this.staleness(repositoryKey),
    };
  }

  private async staleness(repositoryKey: RepositoryKey) {
    if (!this.connections.labelOf(repositoryKey))
      return { since: null, cause: `${repositoryKey} is not connected to a forge.` };
    const { failure, polledAt } = await this.health.shown(repositoryKey);
    return failure && { since: new Date(polledAt ?? failure.since).toISOString(), cause: failure.cause };
  }
}
