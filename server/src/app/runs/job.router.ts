import { Injectable } from '@nestjs/common';
import { compact } from 'es-toolkit';
import { Config } from '../../infra/config/config.js';
import { Nodes } from '../../infra/team/nodes.js';
import type { Job } from '../../protocol/jobs.js';
import { Placement } from '../boards/placement.js';

/** Says which nodes a job wakes. */
@Injectable()
export class JobRouter {
  constructor(
    private readonly nodes: Nodes,
    private readonly placement: Placement,
    private readonly config: Config,
  ) {}

  route(job: Job): Promise<string[]> {
    return Promise.resolve(this.config.isAlone ? [this.config.nodeId] : compact(this.nodesFor(job)));
  }

  private nodesFor(job: Job): (string | undefined)[] {
    const leader = this.nodes.leader?.id;
    switch (job.kind) {
      case 'dispatch':
        return this.nodes.all.filter(({ works, isPresent }) => works && isPresent).map(({ id }) => id);
      case 'advance':
        return [job.worker ?? leader];
      case 'check':
        // It needs no worktree, but its verdict does.
        return [job.worker ?? this.placement.choose(job.cardId)];
      default:
        return [leader];
    }
  }
}
