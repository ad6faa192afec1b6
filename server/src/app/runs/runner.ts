import { Injectable } from '@nestjs/common';
import { noop } from 'es-toolkit';
import { Config } from '../../infra/config/config.js';
import { Shutdown } from '../../infra/config/shutdown.js';
import { faultLog } from '../../infra/fault-log.js';
import { KeyedMutex } from '../../infra/keyed-mutex.js';
import { Nodes } from '../../infra/team/nodes.js';
import { SYSTEM } from '../../protocol/actor.js';
import type { Card } from '../../protocol/card.js';
import { giveSlot } from '../../protocol/commands/slot.command.js';
import { onWorker } from '../../protocol/commands/worker.command.js';
import { Refusal } from '../../protocol/refusal.js';
import { newSecret } from '../accounts/secret.js';
import { BoardsService } from '../boards/boards.service.js';
import { Scout } from '../boards/scout.js';
import { CardDoor } from '../cards/card.door.js';
import { CardStore } from '../cards/card.store.js';
import { AgentPauses } from './agent-pauses.js';
import { Ledger } from './ledger.js';
import type { StartedRun } from './live-run.js';
import { RunDriver } from './run.driver.js';

/** `full` is said of the run's board, and `declined` of this worker. */
export type Uptake = 'done' | 'full' | 'declined';

/** Starts the runs that this worker is given, as far as it has room. */
@Injectable()
export class Runner {
  /** Hears that it has room again. */
  onRoom: () => void = noop;
  private readonly mutex = new KeyedMutex();
  /** The runs whose agents this process has started, until their processes are gone. */
  private readonly live = new Map<string, Promise<void>>();

  constructor(
    private readonly door: CardDoor,
    private readonly store: CardStore,
    private readonly boards: BoardsService,
    private readonly ledger: Ledger,
    private readonly pauses: AgentPauses,
    private readonly driver: RunDriver,
    private readonly scout: Scout,
    private readonly nodes: Nodes,
    private readonly config: Config,
    private readonly shutdown: Shutdown,
  ) {}

  get hasRoom(): boolean {
    return this.live.size < this.config.maxAgents;
  }

  take(cardId: string, runId: string): Promise<Uptake> {
    return this.mutex.run('runs', async () =>
      this.shutdown.signal.aborted ? 'declined' : this.offerSlot(await this.store.get(cardId), runId),
    );
  }

  async idle(): Promise<void> {
    await this.mutex.run('runs', () => Promise.all(this.live.values()));
  }

  private async offerSlot(found: Card, runId: string): Promise<Uptake> {
    const [spent, pauses] = await Promise.all([this.ledger.spent(found), this.pauses.current()]);
    const { secret: token, hash } = newSecret('run');
    const tomorrow = new Date().setHours(24, 0, 0, 0);
    const agents = this.config.isAlone ? undefined : await this.agentsFor(found);
    const offer = giveSlot(runId, hash, { spent, pauses, tomorrow, agents });
    const result = await this.door.submit(SYSTEM, found.id, onWorker(this.config.nodeId, offer, 'done'));
    if (result instanceof Refusal) return 'full';
    const { card, answer: casting } = result;
    if (typeof casting === 'string') return casting;

    this.play({ ...casting, card, runId, token });
    // Only a person's retry starts an agent that is paused, and it speaks for the other cards too.
    if (pauses.some(({ agent }) => agent === casting.agent)) await this.pauses.lift(casting.agent);
    return 'done';
  }

  /** Those that this worker could start for the card now. */
  private async agentsFor(card: Card): Promise<string[]> {
    const isOpen = this.hasRoom && this.nodes.state === 'up';
    return isOpen && (await this.scout.reachesSoon(await this.boards.of(card))) ? this.nodes.offer.agents : [];
  }

  private play(run: StartedRun): void {
    const played = this.driver
      .drive(run)
      .catch(faultLog('runs', { run: run.runId }))
      .then(() => {
        const wasFull = !this.hasRoom;
        this.live.delete(run.runId);
        this.nodes.noteRunning(this.live.size);
        if (wasFull) this.onRoom();
      });
    this.live.set(run.runId, played);
    this.nodes.noteRunning(this.live.size);
  }
}
