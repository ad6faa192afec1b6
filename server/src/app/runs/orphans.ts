import { Injectable } from '@nestjs/common';
import { Config } from '../../infra/config/config.js';
import { Database } from '../../infra/database/database.js';
import { faultLog } from '../../infra/fault-log.js';
import { JobQueue } from '../../infra/queue/job-queue.js';
import { Nodes, type Node } from '../../infra/team/nodes.js';
import { isOutOfPlay } from '../../protocol/card.js';
import { CardStore } from '../cards/card.store.js';
import { CardWorkers } from '../cards/card.workers.js';

/** A worker may have had thousands of cards, and the rest of the leader's round must not wait for them all. */
const IN_ONE_ROUND = 200;

/** How long a node that is gone stays on the roster. It can come back after that too. */
const REMEMBERED_MS = 24 * 60 * 60_000;

/** Releases the cards of workers that are gone, so that others take them up. */
@Injectable()
export class Orphans {
  private readonly log = faultLog('workers');

  constructor(
    private readonly db: Database,
    private readonly nodes: Nodes,
    private readonly store: CardStore,
    private readonly workers: CardWorkers,
    private readonly queue: JobQueue,
    private readonly config: Config,
  ) {}

  async release(): Promise<void> {
    const all = this.config.isAlone ? this.nodes.all : await this.nodes.look();
    // A data folder that is now only a server's will never look at its worktrees again.
    const gone = all.filter((node) => this.nodes.isGone(node) || !node.works);
    if (gone.length === 0 || (await this.releaseSome(gone)) > 0) return;
    for (const node of gone.filter(({ silentMs }) => silentMs > REMEMBERED_MS)) await this.remove(node);
  }

  /** Releases all its cards now, and drops its row and its queues. False if it has come back, or still has a card. */
  async remove(node: Node): Promise<boolean> {
    while ((await this.releaseSome([node])) > 0);
    if (!(await this.nodes.remove(node.id))) return false;
    await this.queue.forget(node.id).catch(this.log);
    return true;
  }

  /** Answers how many. */
  private async releaseSome(gone: Node[]): Promise<number> {
    const rows = await this.db.$queryRaw<{ id: string }[]>`
      SELECT id FROM "Card" card WHERE "workerId" = ANY(${gone.map(({ id }) => id)}::text[])
      ORDER BY archived OR EXISTS (SELECT FROM "Delivery" WHERE "cardId" = card.id AND state = 'landed')
      LIMIT ${IN_ONE_ROUND}`;
    let count = 0;
    for (const { id } of rows) {
      const card = await this.store.get(id);
      const node = gone.find((one) => one.id === card.worker);
      const isBack = node?.works && this.nodes.find(node.id)?.isPresent;
      if (!node || isBack) continue;
      // A worker that drains leaves the cards that are over to this.
      const isOver = isOutOfPlay(card) && !card.run;
      const how = isOver && node.state === 'left' ? 'drained' : 'gone';
      if (await this.workers.release(card, { name: node.name, how }).catch(this.log)) count++;
    }
    return count;
  }
}
