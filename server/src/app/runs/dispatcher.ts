import { Injectable } from '@nestjs/common';
import { Config } from '../../infra/config/config.js';
import { Shutdown } from '../../infra/config/shutdown.js';
import { Database } from '../../infra/database/database.js';
import { faultLog } from '../../infra/fault-log.js';
import { KeyedMutex } from '../../infra/keyed-mutex.js';
import { Calls, Unreachable } from '../../infra/team/calls.js';
import { Nodes } from '../../infra/team/nodes.js';
import { within } from '../../infra/within.js';
import type { Card } from '../../protocol/card.js';
import { demandOf, hasRoom, seatFor, type Candidate } from '../../protocol/placement.js';
import { Refusal } from '../../protocol/refusal.js';
import { BoardsService } from '../boards/boards.service.js';
import { Placement } from '../boards/placement.js';
import { CardStore } from '../cards/card.store.js';
import { CardWorkers } from '../cards/card.workers.js';
import { AgentPauses } from './agent-pauses.js';
import { RunQueue } from './run.queue.js';
import { Runner, type Uptake } from './runner.js';

/** How long the whole line waits for one worker's answer. */
const ANSWER_MS = 5_000;

/** A run may be recast and then start. One that comes up still more often is held back by its worker's clock. */
const MOST_OFFERS = 3;

/**
 * Gives what has come free on a board to the cards that wait for it: places in a lane, and run slots. In a team only the
 * leader does, so that there is one line.
 */
@Injectable()
export class Dispatcher {
  private readonly log = faultLog('runs');
  private readonly mutex = new KeyedMutex();
  /** The workers that still owe an answer. */
  private readonly slow = new Set<string>();
  private readonly takeOn;
  private lastTakers = '';

  constructor(
    private readonly db: Database,
    private readonly cardWorkers: CardWorkers,
    private readonly store: CardStore,
    private readonly queue: RunQueue,
    private readonly pauses: AgentPauses,
    private readonly boards: BoardsService,
    private readonly placement: Placement,
    private readonly runner: Runner,
    private readonly nodes: Nodes,
    private readonly config: Config,
    private readonly shutdown: Shutdown,
    calls: Calls,
  ) {
    this.takeOn = calls.define('take', (cardId: string, runId: string) => runner.take(cardId, runId));
    const wake = config.isAlone ? () => this.startRuns() : calls.defineOnLeader('dispatch', () => this.startRuns());
    runner.onRoom = () => void wake().catch(this.report);
    if (!config.isAlone) nodes.onLook(() => this.followRoster());
  }

  async dispatch(boardKey: string): Promise<void> {
    await this.startRuns(boardKey);
    await this.mutex.run(`lanes of ${boardKey}`, () => this.fillLanes(boardKey));
  }

  async idle(): Promise<void> {
    await this.mutex.run('runs', () => this.runner.idle());
  }

  private startRuns(boardKey?: string): Promise<void> {
    return this.mutex.run('runs', () => (this.config.isAlone ? this.startHere(boardKey) : this.startAcross(boardKey)));
  }

  private async startHere(boardKey?: string): Promise<void> {
    const full: string[] = [];
    while (!this.shutdown.signal.aborted) {
      const [next] = await this.queue.first(1, { equals: boardKey, notIn: full }, this.runner.hasRoom && {});
      if (!next) return;
      if ((await this.runner.take(next.cardId, next.id)) !== 'done') full.push(next.boardKey);
    }
  }

  private async startAcross(boardKey?: string): Promise<void> {
    const full: string[] = [];
    const passed: Card[] = [];
    const skipped: string[] = [];
    const offers = new Map<string, number>();
    const closed = new Set(this.slow);
    while (!this.shutdown.signal.aborted) {
      // One that has declined counts as full, and not as away, lest its cards go to a fallback agent.
      const workers = (await this.placement.loadedWorkers()).map((worker) =>
        closed.has(worker.id) ? { ...worker, load: { runs: Infinity, parked: 0 } } : worker,
      );
      const open = workers.filter((worker) => worker.standing === 'up' && hasRoom(worker)).map(({ id }) => id);
      const starts = open.length > 0 && { workers: open, unlike: passed };
      const [next] = await this.queue.first(1, { equals: boardKey, notIn: full }, starts, skipped);
      if (!next) return;

      const card = await this.store.get(next.cardId);
      if (card.run?.id !== next.id) continue;
      const worker = await this.workerFor(card, workers);
      offers.set(next.id, (offers.get(next.id) ?? 0) + 1);
      if (worker === undefined || closed.has(worker) || (offers.get(next.id) ?? 0) > MOST_OFFERS) {
        skipped.push(next.id);
        const isLikeOthers = worker === undefined && card.worker === undefined && card.failures.length === 0;
        if (isLikeOthers) passed.push(card);
        continue;
      }
      const uptake = await this.offer(worker, card.id, next.id);
      if (uptake === 'full') full.push(next.boardKey);
      if (uptake === 'declined') closed.add(worker);
    }
  }

  private async workerFor(card: Card, workers: Candidate[]): Promise<string | undefined> {
    // Its agent is alive, and needs only the board's slot.
    if (card.run?.parked) return card.worker;
    const [board, pauses] = await Promise.all([this.boards.of(card), this.pauses.current()]);
    const paused = pauses.filter(({ since }) => since > card.retriedAt).map(({ agent }) => agent);
    return seatFor(card, workers, demandOf(board, card, paused))?.id;
  }

  /** A start that comes late is still held to the board's limit, by the save. */
  private async offer(worker: string, cardId: string, runId: string): Promise<Uptake> {
    this.slow.add(worker);
    const answer = this.takeOn(worker, cardId, runId)
      .catch((error: unknown): Uptake => (this.report(error), 'declined'))
      .finally(() => this.slow.delete(worker));
    return (await within(ANSWER_MS, answer)) ?? 'declined';
  }

  /** A worker that is new, or can do more than before, should get going at once. */
  private followRoster(): void {
    if (!this.nodes.leads) return;
    const up = this.placement.workers().filter(({ standing }) => standing === 'up');
    const takers = JSON.stringify(up.map(({ id, offer }) => [id, { ...offer, running: 0 }]));
    if (takers !== this.lastTakers) this.startRuns().catch(this.report);
    this.lastTakers = takers;
  }

  private async fillLanes(boardKey: string): Promise<void> {
    const { workflow, paused } = await this.boards.get(boardKey);
    if (paused) return;
    for (const lane of workflow.path.filter((one) => workflow.after(one)?.wipLimit)) {
      const where = { waitsFor: 'room', boardKey, lane: lane.id };
      for (const { id } of await this.db.card.findMany({ where, select: { id: true }, orderBy: { rank: 'asc' } })) {
        const result = await this.cardWorkers.advance(id);
        if (result instanceof Refusal || result?.card.attention?.reason === 'wip') break;
      }
    }
  }

  /** The reconciler makes up for a node that gave no answer. */
  private readonly report = (error: unknown) => {
    if (!(error instanceof Unreachable)) this.log(error);
  };
}
