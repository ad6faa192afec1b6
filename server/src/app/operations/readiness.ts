import { Injectable } from '@nestjs/common';
import { Config } from '../../infra/config/config.js';
import { Bus } from '../../infra/team/bus.js';
import { Nodes } from '../../infra/team/nodes.js';

/** Whether this node should be sent work. It asks nothing of the database, whose loss ends the app by itself. */
@Injectable()
export class Readiness {
  constructor(
    private readonly nodes: Nodes,
    private readonly bus: Bus,
    private readonly config: Config,
  ) {}

  get state(): 'ok' | 'draining' | 'unavailable' {
    const { nodeId, ready, role } = this.config;
    // One that also serves still answers people while its agents finish.
    if (!role.serves && this.nodes.find(nodeId)?.state === 'draining') return 'draining';
    return ready ? 'ok' : 'unavailable';
  }

  /** It is only told. Every server loses Redis at once, and a balancer would then drop all that still work. */
  get redis(): 'up' | 'down' | undefined {
    if (this.config.isAlone) return undefined;
    return this.bus.isConnected ? 'up' : 'down';
  }
}
