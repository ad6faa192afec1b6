import { Injectable } from '@nestjs/common';
import { compact } from 'es-toolkit';
import { Config } from '../../infra/config/config.js';
import { Nodes } from '../../infra/team/nodes.js';
import type { Job } from '../../protocol/jobs.js';
import { BoardsService } from '../boards/boards.service.js';
import { Placement } from '../boards/placement.js';
import { CardStore } from '../cards/card.store.js';

/** Says which nodes a job wakes. */
@Injectable()
export class JobRouter {
  constructor(
    private readonly nodes: Nodes,
    private readonly placement: Placement,
    private readonly boards: BoardsService,
    private readonly cards: CardStore,
    private readonly config: Config,
  ) {}

  async route(job: Job): Promise<string[]> {
    return this.config.isAlone ? [this.config.nodeId] : compact([await this.nodeFor(job)]);
  }

  private async nodeFor(job: Job): Promise<string | undefined> {
    const leader = this.nodes.leader?.id;
    switch (job.kind) {
      case 'advance':
        return job.worker ?? leader;
      case 'check':
        // It needs no worktree, but its verdict does.
        return job.worker ?? this.placement.choose(await this.boards.of(await this.cards.get(job.cardId)), job.cardId);
      default:
        return leader;
    }
  }
}
