import { Injectable } from '@nestjs/common';
import { limitAsync } from 'es-toolkit';
import { Config } from '../../infra/config/config.js';
import { Database } from '../../infra/database/database.js';
import { Worktree } from '../../infra/git/worktree.js';
import { Calls } from '../../infra/team/calls.js';
import { Nodes, type Node } from '../../infra/team/nodes.js';
import { denyAdmin, type Actor } from '../../protocol/actor.js';
import type { Refusal } from '../../protocol/refusal.js';
import { clip, list, messageOf } from '../../protocol/text.js';
import { BoardsService } from '../boards/boards.service.js';
import { CardStore } from '../cards/card.store.js';
import { CheckpointStore } from '../cards/checkpoint.store.js';

/** Few enough that the agents hardly notice. */
const AT_ONCE = 3;

/** Takes a checkpoint of every unlanded card's worktree, so that the database holds all the work that there is. */
@Injectable()
export class WorkSaver {
  private readonly saveOn;

  constructor(
    private readonly db: Database,
    private readonly boards: BoardsService,
    private readonly cards: CardStore,
    private readonly checkpoints: CheckpointStore,
    private readonly nodes: Nodes,
    private readonly config: Config,
    calls: Calls,
  ) {
    this.saveOn = calls.define('saveWork', () => this.saveHere());
  }

  /** On every worker. Like the others here, it answers what could not be saved. */
  async saveAll(actor: Actor): Promise<{ gaps: string[] } | Refusal> {
    const save = (node: Node) => this.saveOn(node.id).catch((error: unknown) => this.missed(node, messageOf(error)));
    return denyAdmin(actor, null) ?? { gaps: await this.onEachWorker(save) };
  }

  /** For a node that is stopped, and so can ask no other. */
  saveStopped(): Promise<string[]> {
    const { nodeId, home } = this.config;
    return this.onEachWorker((node) =>
      node.id === nodeId ? this.saveHere() : this.missed(node, `No server runs in ${home}, to ask it.`),
    );
  }

  private async saveHere(): Promise<string[]> {
    const save = limitAsync((id: string) => this.save(id), AT_ONCE);
    const found = (await this.unlandedOn(this.config.nodeId)).map(async (id) => {
      const gaps = await save(id).catch((error: unknown) => [clip(messageOf(error), 500)]);
      return gaps.map((gap) => `In the worktree of ${id}: ${gap}`);
    });
    return (await Promise.all(found)).flat();
  }

  /** It does not wait for the worktree to be free, as a run holds that until its end. It changes nothing there. */
  private async save(id: string): Promise<string[]> {
    const card = await this.cards.get(id);
    const worktree = new Worktree((await this.boards.of(card)).repository, id);
    if (card.standIn || !worktree.isComplete) return [];
    const began = new Date();
    const saved = await this.checkpoints.save(card, worktree, 'backup');
    await this.checkpoints.noteHeld(saved, began);
    await this.checkpoints.trim(card, worktree, saved.number);
    return saved.omitted;
  }

  private async onEachWorker(save: (node: Node) => Promise<string[]>): Promise<string[]> {
    const workers = (await this.nodes.look()).filter(({ works }) => works);
    return (await Promise.all(workers.map(save))).flat();
  }

  private async missed({ id, name }: Node, why: string): Promise<string[]> {
    const cards = await this.unlandedOn(id);
    return cards.length > 0 ? [`What ${list(cards, 10)} gained on ${name} since the last checkpoint. ${why}`] : [];
  }

  private async unlandedOn(workerId: string): Promise<string[]> {
    const where = { workerId, NOT: { delivery: { state: 'landed' } } };
    const rows = await this.db.card.findMany({ where, select: { id: true }, orderBy: { number: 'asc' } });
    return rows.map(({ id }) => id);
  }
}
