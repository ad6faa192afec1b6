import { Injectable } from '@nestjs/common';
import { sortBy } from 'es-toolkit';
import { Config } from '../../infra/config/config.js';
import { Database } from '../../infra/database/database.js';
import { Calls } from '../../infra/team/calls.js';
import { Nodes, type Node } from '../../infra/team/nodes.js';
import { demandOf, isFit, takersOf, whyNoTaker, type Candidate } from '../../protocol/placement.js';
import { unavailable, type Refusal } from '../../protocol/refusal.js';
import { partsOf } from '../../protocol/repository.js';
import type { Board } from './board.js';
import { BoardsService } from './boards.service.js';
import { Scout } from './scout.js';

function standingOf({ isPresent, state, offer }: Node): Candidate['standing'] {
  if (!isPresent || (state !== 'up' && state !== 'draining')) return 'away';
  return offer.isCutOff ? 'cut off' : state;
}

/** Says which workers may take work. A node that is alone takes it all. */
@Injectable()
export class Placement {
  private readonly reaches;

  constructor(
    private readonly db: Database,
    private readonly nodes: Nodes,
    private readonly scout: Scout,
    private readonly config: Config,
    boards: BoardsService,
    calls: Calls,
  ) {
    this.reaches = calls.define('reach', async (key: string) => scout.reaches(await boards.of(partsOf(key))));
  }

  workers(): Candidate[] {
    const workers = this.nodes.all.filter(({ works }) => works);
    return workers.map((node) => ({ id: node.id, name: node.name, offer: node.offer, standing: standingOf(node) }));
  }

  /** The same, with what each is running at this moment. */
  async loadedWorkers(): Promise<Candidate[]> {
    const loads = await this.db.$queryRaw<{ id: string; runs: number; parked: number }[]>`
      SELECT "workerId" AS id, count(*)::int AS runs, count(*) FILTER (WHERE NOT "holdsSlot")::int AS parked
      FROM "Run" run JOIN "Card" card ON card.id = run."cardId"
      WHERE run.state = 'running' AND run.agent IS NOT NULL GROUP BY 1`;
    return this.workers().map((worker) => ({ ...worker, load: loads.find(({ id }) => id === worker.id) }));
  }

  /** For work that needs no agent, by what workers have said. A key gets the same one for as long as that one is fit. */
  choose(board: Board, key: string): string | undefined {
    return takersOf(this.workers(), demandOf(board), key)[0]?.id;
  }

  /** The same, but one that has just answered, and has a copy of the repository. */
  async pick(board: Board, key: string, preferred?: string): Promise<string | Refusal> {
    if (this.config.isAlone) return this.config.nodeId;
    const demand = demandOf(board);
    for (const { id } of sortBy(takersOf(this.workers(), demand, key), [(worker) => worker.id !== preferred]))
      if (await this.reaches(id, board.repositoryKey).catch(() => false)) return id;
    await this.nodes.look();
    return unavailable(whyNoTaker(this.workers(), demand) ?? 'No worker that is fit for it answers.');
  }

  /** Whether this node is fit for the board's checks. */
  async isFitHere(board: Board): Promise<boolean> {
    return isFit(this.nodes.offer, demandOf(board)) && this.scout.reaches(board);
  }
}
