import { Injectable } from '@nestjs/common';
import { Calls } from '../../infra/team/calls.js';
import { Nodes, type Node } from '../../infra/team/nodes.js';
import { denyAdmin, type Actor } from '../../protocol/actor.js';
import { conflict, notFound, Refusal, unavailable } from '../../protocol/refusal.js';
import { clip, list, messageOf } from '../../protocol/text.js';
import { Drain } from './drain.js';
import { Orphans } from './orphans.js';

/** What an admin can do to a worker from afar. */
@Injectable()
export class WorkerAdmin {
  private readonly drainOn;

  constructor(
    private readonly nodes: Nodes,
    private readonly orphans: Orphans,
    drain: Drain,
    calls: Calls,
  ) {
    this.drainOn = calls.define('drain', () => Promise.resolve().then(() => drain.begin()));
  }

  /** Answers once the drain has begun. */
  async drain(actor: Actor, named: string): Promise<Node | Refusal> {
    const node = denyAdmin(actor, null) ?? (await this.find(named, ({ isPresent }) => isPresent));
    if (node instanceof Refusal) return node;
    if (!node.isPresent) return conflict(`${node.name} is not running.`);
    if (node.serves) return conflict(`${node.name} is a server. Stop it on its own machine, with SIGTERM.`);
    if (node.state === 'starting') return conflict(`${node.name} is still starting.`);
    return this.drainOn(node.id).then(
      () => node,
      (error: unknown) => unavailable(messageOf(error)),
    );
  }

  async remove(actor: Actor, named: string): Promise<Node | Refusal> {
    const node = denyAdmin(actor, null) ?? (await this.find(named, ({ isPresent }) => !isPresent));
    if (node instanceof Refusal) return node;
    if (node.isPresent) return conflict(`${node.name} is running. Only one that is gone can be removed.`);
    return (await this.orphans.remove(node)) ? node : conflict(`${node.name} has come back, or still holds a card.`);
  }

  /** By its id, or by its name. Of several with one name, those that `isMeant` picks come first. */
  private async find(typed: string, isMeant: (node: Node) => boolean): Promise<Node | Refusal> {
    const wanted = typed.trim().toLowerCase();
    const named = (await this.nodes.look()).filter(({ id, name }) => id === wanted || name.toLowerCase() === wanted);
    const [node, ...others] = named.some(isMeant) ? named.filter(isMeant) : named.slice(0, 1);
    if (!node) return notFound(`There is no worker "${clip(typed, 70)}". List them with: sluice worker list`);
    if (others.length === 0) return node;
    const ids = [node, ...others].map(({ id }) => id);
    return conflict(`${ids.length} workers are called ${node.name}. Name one by its id: ${list(ids)}`);
  }
}
