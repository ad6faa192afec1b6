import { Injectable } from '@nestjs/common';
import { Config } from '../../infra/config/config.js';
import { Shutdown } from '../../infra/config/shutdown.js';
import { Database, type Prisma } from '../../infra/database/database.js';
import { KeyedMutex } from '../../infra/keyed-mutex.js';
import { faultLog } from '../../infra/fault-log.js';
import { SYSTEM } from '../../protocol/actor.js';
import { advanceCard } from '../../protocol/commands/advance.command.js';
import { giveSlot } from '../../protocol/commands/run.command.js';
import { Refusal } from '../../protocol/refusal.js';
import { newSecret } from '../accounts/secret.js';
import { BoardsService } from '../boards/boards.service.js';
import { CardDoor } from '../cards/card.door.js';
import { RunDriver, type StartedRun } from './run.driver.js';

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
    private readonly boards: BoardsService,
    private readonly driver: RunDriver,
    private readonly config: Config,
    private readonly shutdown: Shutdown,
  ) {}

  async dispatch(boardKey: string): Promise<void> {
    await this.mutex.run('runs', () => this.startRuns(boardKey));
    await this.mutex.run(`lanes of ${boardKey}`, () => this.fillLanes(boardKey));
  }

  /** Runs that the database says are going, and that no agent of this process is playing. */
  abandoned(): Promise<{ id: string; cardId: string }[]> {
    return this.mutex.run('runs', () => {
      const where = { state: 'running', agent: { not: null }, id: { notIn: [...this.live.keys()] } };
      return this.db.run.findMany({ where, select: { id: true, cardId: true } });
    });
  }

  async idle(): Promise<void> {
    await this.mutex.run('runs', () => Promise.all(this.live.values()));
  }

  /** Runs that have their answer go first. Then the most urgent, and among those, the one that has waited longest. */
  private async startRuns(boardKey?: string): Promise<void> {
    const full: string[] = [];
    while (!this.shutdown.signal.aborted) {
      const answered = { state: 'running', holdsSlot: false, card: { waitsFor: 'slot' } };
      const next =
        (await this.firstRun(answered, boardKey, full)) ??
        (this.live.size < this.config.maxAgents && (await this.firstRun({ state: 'queued' }, boardKey, full)));
      if (!next) return;
      const { secret, hash } = newSecret('run');
      const result = await this.door.submit(SYSTEM, next.cardId, giveSlot(next.id, hash));
      if (result instanceof Refusal || result.answer === 'full') full.push(next.boardKey);
      else if (result.answer === 'started') this.play({ cardId: next.cardId, runId: next.id, token: secret });
    }
  }

  private firstRun(where: Prisma.RunWhereInput, boardKey: string | undefined, except: string[]) {
    return this.db.run.findFirst({
      where: { ...where, boardKey: { equals: boardKey, notIn: except } },
      orderBy: [{ urgency: 'asc' }, { queuedAt: 'asc' }],
    });
  }

  private play(run: StartedRun): void {
    const played = this.driver
      .drive(run)
      .catch(this.log)
      .then(() => {
        const wasAtLimit = this.live.size >= this.config.maxAgents;
        this.live.delete(run.runId);
        if (wasAtLimit) this.mutex.run('runs', () => this.startRuns()).catch(this.log);
      });
    this.live.set(run.runId, played);
  }

  private async fillLanes(boardKey: string): Promise<void> {
    const { workflow } = await this.boards.get(boardKey);
    for (const lane of workflow.path.filter((one) => workflow.after(one)?.wipLimit)) {
      const where = { waitsFor: 'room', boardKey, lane: lane.id };
      for (const { id } of await this.db.card.findMany({ where, select: { id: true }, orderBy: { rank: 'asc' } })) {
        const result = await this.door.submit(SYSTEM, id, advanceCard);
        if (result instanceof Refusal || result.card.attention?.reason === 'wip') break;
      }
    }
  }
}
