import { Injectable } from '@nestjs/common';
import { Config } from '../../infra/config/config.js';
import { Shutdown } from '../../infra/config/shutdown.js';
import { Database } from '../../infra/database/database.js';
import { KeyedMutex } from '../../infra/keyed-mutex.js';
import { faultLog } from '../../infra/fault-log.js';
import { SYSTEM } from '../../protocol/actor.js';
import { advanceCard } from '../../protocol/commands/advance.command.js';
import { giveSlot } from '../../protocol/commands/slot.command.js';
import { onWorker } from '../../protocol/commands/worker.command.js';
import { Refusal } from '../../protocol/refusal.js';
import { newSecret } from '../accounts/secret.js';
import { BoardsService } from '../boards/boards.service.js';
import { CardDoor } from '../cards/card.door.js';
import { CardStore } from '../cards/card.store.js';
import { AgentPauses } from './agent-pauses.js';
import { Ledger } from './ledger.js';
import type { StartedRun } from './live-run.js';
import { RunDriver } from './run.driver.js';
import { RunQueue } from './run.queue.js';

/** Gives what has come free on a board to the cards that wait for it: places in a lane, and run slots. */
@Injectable()
export class Dispatcher {
  private readonly log = faultLog('runs');
  private readonly mutex = new KeyedMutex();
  /** The runs whose agents this process has started, until their processes are gone. */
  private readonly live = new Map<string, Promise<void>>();

  constructor(
    private readonly db: Database,
    private readonly door: CardDoor,
    private readonly store: CardStore,
    private readonly queue: RunQueue,
    private readonly ledger: Ledger,
    private readonly pauses: AgentPauses,
    private readonly boards: BoardsService,
    private readonly driver: RunDriver,
    private readonly config: Config,
    private readonly shutdown: Shutdown,
  ) {}

  async dispatch(boardKey: string): Promise<void> {
    await this.mutex.run('runs', () => this.startRuns(boardKey));
    await this.mutex.run(`lanes of ${boardKey}`, () => this.fillLanes(boardKey));
  }

  async idle(): Promise<void> {
    await this.mutex.run('runs', () => Promise.all(this.live.values()));
  }

  private async startRuns(boardKey?: string): Promise<void> {
    const full: string[] = [];
    while (!this.shutdown.signal.aborted) {
      const mayStart = this.live.size < this.config.maxAgents;
      const [next] = await this.queue.first(
        1,
        { equals: boardKey, notIn: full },
        { mayStart, worker: this.config.nodeId },
      );
      if (!next) return;
      if (!(await this.offerSlot(next.cardId, next.id))) full.push(next.boardKey);
    }
  }

  /** False if the board has no slot to offer. */
  private async offerSlot(cardId: string, runId: string): Promise<boolean> {
    const [spent, pauses] = await Promise.all([this.ledger.spent(await this.store.get(cardId)), this.pauses.current()]);
    const { secret: token, hash } = newSecret('run');
    const tomorrow = new Date().setHours(24, 0, 0, 0);
    const offer = giveSlot(runId, hash, { spent, pauses, tomorrow });
    const result = await this.door.submit(SYSTEM, cardId, onWorker(this.config.nodeId, offer, 'done'));
    if (result instanceof Refusal || result.answer === 'full') return false;
    const { card, answer: casting } = result;
    if (casting === 'done') return true;

    this.play({ ...casting, card, runId, token });
    // Only a person's retry starts an agent that is paused, and it speaks for the other cards too.
    if (pauses.some(({ agent }) => agent === casting.agent)) await this.pauses.lift(casting.agent);
    return true;
  }

  private play(run: StartedRun): void {
    const played = this.driver
      .drive(run)
      .catch(faultLog('runs', { run: run.runId }))
      .then(() => {
        const wasAtLimit = this.live.size >= this.config.maxAgents;
        this.live.delete(run.runId);
        if (wasAtLimit) this.mutex.run('runs', () => this.startRuns()).catch(this.log);
      });
    this.live.set(run.runId, played);
  }

  private async fillLanes(boardKey: string): Promise<void> {
    const { workflow, paused } = await this.boards.get(boardKey);
    if (paused) return;
    for (const lane of workflow.path.filter((one) => workflow.after(one)?.wipLimit)) {
      const where = { waitsFor: 'room', boardKey, lane: lane.id };
      for (const { id } of await this.db.card.findMany({ where, select: { id: true }, orderBy: { rank: 'asc' } })) {
        const result = await this.door.submit(SYSTEM, id, advanceCard);
        if (result instanceof Refusal || result.card.attention?.reason === 'wip') break;
      }
    }
  }
}
