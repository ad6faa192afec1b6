import { Injectable } from '@nestjs/common';
import { Config } from '../../infra/config/config.js';
import { Database } from '../../infra/database/database.js';
import { faultLog } from '../../infra/fault-log.js';
import { Nodes } from '../../infra/team/nodes.js';
import { CardStore } from '../cards/card.store.js';
import { CardWorkers } from '../cards/card.workers.js';

/** A worker may have had thousands of cards, and the rest of the leader's round must not wait for them all. */
const IN_ONE_ROUND = 200;

/** Releases the cards of workers that are gone, so that others take them up. */
@Injectable()
export class Orphans {
  private readonly log = faultLog('workers');

  constructor(
    private readonly db: Database,
    private readonly nodes: Nodes,
    private readonly store: CardStore,
    private readonly workers: CardWorkers,
    private readonly config: Config,
  ) {}

  async release(): Promise<void> {
    const all = this.config.isAlone ? this.nodes.all : await this.nodes.look();
    // A data folder that is now only a server's will never look at its worktrees again.
    const gone = all.filter((node) => this.nodes.isGone(node) || !node.works);
    if (gone.length === 0) return;
    const rows = await this.db.$queryRaw<{ id: string }[]>`
      SELECT id FROM "Card" card WHERE "workerId" = ANY(${gone.map(({ id }) => id)}::text[])
      ORDER BY archived OR EXISTS (SELECT FROM "Delivery" WHERE "cardId" = card.id AND state = 'landed')
      LIMIT ${IN_ONE_ROUND}`;
    for (const { id } of rows) {
      const card = await this.store.get(id);
      const name = gone.find((node) => node.id === card.worker)?.name;
      if (name !== undefined) await this.workers.release(card, { name, how: 'gone' }).catch(this.log);
    }
  }
}
