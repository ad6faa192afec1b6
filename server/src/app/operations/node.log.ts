import { Injectable } from '@nestjs/common';
import { Config } from '../../infra/config/config.js';
import { VERSION } from '../../infra/config/paths.js';
import { log } from '../../infra/log.js';
import { Nodes, type Node } from '../../infra/team/nodes.js';
import { Fleet, type NodeState } from './fleet.js';

const OF_ITSELF: Partial<Record<NodeState, [event: string, message: string]>> = {
  up: ['joined', `Joined, with version ${VERSION}.`],
  left: ['left', 'Left.'],
};

const OF_OTHERS: Partial<Record<NodeState, string>> = {
  cut_off: 'cannot reach Redis.',
  away: 'has lost its connection to the database.',
  gone: 'is gone.',
};

/** Logs this node's place in the team. One that is lost cannot say so, and the leader says it instead. */
@Injectable()
export class NodeLog {
  private states = new Map<string, NodeState>();
  private hasLed = false;

  constructor(
    private readonly nodes: Nodes,
    private readonly fleet: Fleet,
    private readonly config: Config,
  ) {
    nodes.onLook(() => this.look());
  }

  private look(): void {
    const { nodeId } = this.config;
    const before = this.states;
    this.states = new Map(this.nodes.all.map((node) => [node.id, this.fleet.stateOf(node)]));
    for (const node of this.nodes.all) {
      const state = this.fleet.stateOf(node);
      if (state === before.get(node.id)) continue;
      if (node.id === nodeId) this.tellOwn(state);
      else if (this.hasLed && before.has(node.id)) this.tellOf(node, state);
    }
    if (this.hasLed || !this.nodes.leads) return;
    this.hasLed = true;
    log('info', 'team', 'Leads the team.', { event: 'leads', nodeId });
  }

  private tellOwn(state: NodeState): void {
    const [event, message] = OF_ITSELF[state] ?? [];
    if (message) log('info', 'team', message, { event, nodeId: this.config.nodeId });
  }

  private tellOf({ id, name }: Node, state: NodeState): void {
    const words = OF_OTHERS[state];
    if (words) log('warn', 'team', `${name} ${words}`, { event: state, other: name, otherId: id });
  }
}
