import { Injectable } from '@nestjs/common';
import { pick } from 'es-toolkit';
import { Config } from '../../infra/config/config.js';
import { Database } from '../../infra/database/database.js';
import { Nodes, type Node } from '../../infra/team/nodes.js';
import { denyAdmin, type Actor } from '../../protocol/actor.js';
import type { Offer } from '../../protocol/offer.js';
import type { Refusal } from '../../protocol/refusal.js';
import { Scout } from '../boards/scout.js';

/** One that is `away` keeps its cards, in case it comes back. One that is `gone` has been away too long. */
export const NODE_STATES = ['starting', 'up', 'draining', 'cut_off', 'away', 'gone', 'left'] as const;
export type NodeState = (typeof NODE_STATES)[number];

interface LiveRun {
  id: string;
  cardId: string;
  holder: string;
}

export interface NodeView
  extends
    Pick<Node, 'id' | 'name' | 'serves' | 'works' | 'leads' | 'version'>,
    Pick<Offer, 'labels' | 'capacity' | 'agents' | 'executors' | 'troubles'> {
  state: NodeState;
  runs: LiveRun[];
  cardsHeld: number;
  startedAt: string;
  seenAt: string;
}

/** The team's servers and workers, as its admins see them. */
@Injectable()
export class Fleet {
  constructor(
    private readonly db: Database,
    private readonly nodes: Nodes,
    private readonly scout: Scout,
    private readonly config: Config,
  ) {}

  async list(actor: Actor): Promise<NodeView[] | Refusal> {
    return denyAdmin(actor, null) ?? this.views();
  }

  stateOf(node: Node): NodeState {
    if (node.isPresent && node.state === 'up' && node.offer.isCutOff) return 'cut_off';
    if (node.isPresent || node.state === 'left') return node.state;
    return this.nodes.isGone(node) ? 'gone' : 'away';
  }

  private async views(): Promise<NodeView[]> {
    if (this.config.isAlone) await this.scout.lookAround();
    const [all, runs, held] = await Promise.all([
      this.nodes.look(),
      this.db.$queryRaw<(LiveRun & { workerId: string | null })[]>`
        SELECT run.id, "cardId", holder, "workerId" FROM "Run" run JOIN "Card" card ON card.id = "cardId"
        WHERE state = 'running' AND agent IS NOT NULL ORDER BY "queuedAt"`,
      this.db.card.groupBy({ by: ['workerId'], where: { workerId: { not: null } }, _count: true }),
    ]);
    return all.map((node) => ({
      ...pick(node, ['id', 'name', 'serves', 'works', 'version']),
      ...pick(node.offer, ['labels', 'capacity', 'agents', 'executors', 'troubles']),
      state: this.stateOf(node),
      leads: node.leads && node.isPresent,
      runs: runs.filter(({ workerId }) => workerId === node.id),
      cardsHeld: held.find(({ workerId }) => workerId === node.id)?._count ?? 0,
      startedAt: node.startedAt.toISOString(),
      // A node that is alone has no heartbeat.
      seenAt: (node.id === this.config.nodeId ? new Date() : node.seenAt).toISOString(),
    }));
  }
}
