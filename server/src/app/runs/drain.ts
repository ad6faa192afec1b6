import { setTimeout as delay } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { limitAsync, noop, partition } from 'es-toolkit';
import { Config } from '../../infra/config/config.js';
import { Shutdown } from '../../infra/config/shutdown.js';
import { Database } from '../../infra/database/database.js';
import { faultLog } from '../../infra/fault-log.js';
import { log } from '../../infra/log.js';
import { Nodes } from '../../infra/team/nodes.js';
import { openQuestion, type Progress } from '../../protocol/card.js';
import { progressOf } from '../cards/card.store.js';
import { Handovers } from '../cards/handovers.js';
import { Turns } from '../checks/turns.js';

const LOOK_EVERY_MS = 500;
const SAVES_AT_ONCE = 4;

const isChecked = ({ request }: Progress) => request !== null && !request.awaitsCi;
const isIdle = (card: Progress) => card.run?.state !== 'running' && !isChecked(card);

/** Nobody knows when a person will answer, and the question outlives the run. */
const isWorthTheWait = (card: Progress) => isChecked(card) || !openQuestion(card);

/** Takes a team's worker out of service, and loses none of its work. */
@Injectable()
export class Drain {
  /** Hears that there is nothing more to wait for. */
  onDrained: () => void = noop;
  private readonly report = faultLog('workers');
  private draining?: Promise<void>;

  constructor(
    private readonly db: Database,
    private readonly handovers: Handovers,
    private readonly turns: Turns,
    private readonly nodes: Nodes,
    private readonly config: Config,
    private readonly shutdown: Shutdown,
  ) {}

  /** Only a team's worker has anyone to hand its cards to. */
  get applies(): boolean {
    return this.config.role.works && !this.config.isAlone;
  }

  /** A second call does nothing. */
  begin(): void {
    this.draining ??= this.drain()
      .catch(this.report)
      .then(() => this.onDrained());
  }

  /** Call it once every agent and check has stopped. */
  async finish(): Promise<void> {
    await this.draining;
    await this.nodes.become({ state: 'draining' });
    await this.handOver(await this.held(), { isLeaving: true });
  }

  private async drain(): Promise<void> {
    const { signal } = this.shutdown;
    const { drainMs } = this.config;
    const until = performance.now() + drainMs;
    await this.nodes.become({ state: 'draining' });
    const message = `Draining: runs and checks have ${drainMs / 1000} seconds to end. Ctrl-C stops them now.`;
    log('info', 'team', message, { event: 'draining', nodeId: this.config.nodeId });

    const failed = new Set<string>();
    while (!signal.aborted && performance.now() < until) {
      const [idle, busy] = partition(await this.held(), isIdle);
      const untried = idle.filter(({ id }) => !failed.has(id));
      for (const id of await this.handOver(untried)) failed.add(id);
      if (!busy.some(isWorthTheWait) && !this.turns.isBusy) return;
      await delay(LOOK_EVERY_MS, undefined, { signal }).catch(noop);
    }
  }

  /** Answers those that could not be saved. */
  private async handOver(cards: { id: string }[], options?: { isLeaving: boolean }): Promise<string[]> {
    const failed: string[] = [];
    const one = limitAsync(async (id: string) => {
      await this.handovers.handOver(id, options).catch((error: unknown) => {
        faultLog('workers', { card: id })(error);
        failed.push(id);
      });
    }, SAVES_AT_ONCE);
    await Promise.all(cards.map(({ id }) => one(id)));
    return failed;
  }

  /** Those that wait come first. Cards that are over may be thousands, and the leader releases them afterwards. */
  private async held() {
    const rows = await this.db.$queryRaw<{ id: string; progress: object }[]>`
      SELECT id, progress FROM "Card" card WHERE "workerId" = ${this.config.nodeId} AND NOT archived
        AND (NOT EXISTS (SELECT FROM "Delivery" WHERE "cardId" = card.id AND state = 'landed')
          OR id IN (SELECT "cardId" FROM "Run" WHERE state IN ('queued', 'running')))
      ORDER BY "waitsFor" IS NULL`;
    return rows.map((row) => ({ id: row.id, ...progressOf(row) }));
  }
}
