import { setTimeout as delay } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { Shutdown } from '../../infra/config/shutdown.js';
import { faultLog } from '../../infra/fault-log.js';
import { KeyedMutex } from '../../infra/keyed-mutex.js';
import { Calls } from '../../infra/team/calls.js';
import { conflict, notFound, type Refusal } from '../../protocol/refusal.js';
import { Courier } from './courier.js';
import { MessageStore, MOST_PENDING, type Message } from './message.store.js';
import { TargetStore, type Target } from './target.store.js';

/** A rest up to this long, as between two chat messages, is sat out. The reconciler ends a longer one. */
const SHORT_REST_MS = 4000;
const PRUNE_EVERY_MS = 60_000;

/** Sends what is due, from the leader alone. Each target has a line of its own, one message at a time, so it can hold up only itself. */
@Injectable()
export class WebhookSender {
  private readonly log = faultLog('webhooks');
  private readonly lines = new Map<string, Promise<void>>();
  /** Targets that may have been given a message since their line last looked. */
  private readonly woken = new Set<string>();
  private readonly byHand = new Set<string>();
  private readonly turns = new KeyedMutex();
  private prunedAt = 0;
  private readonly wakeLeader;

  constructor(
    private readonly targets: TargetStore,
    private readonly messages: MessageStore,
    private readonly courier: Courier,
    private readonly shutdown: Shutdown,
    calls: Calls,
  ) {
    this.wakeLeader = calls.defineIfLed('webhooks.wake', (targetIds: string[]) => this.startLines(targetIds));
  }

  /** On any node. It returns at once, so that no job waits for a target. */
  wake(targetIds: string[]): void {
    void this.wakeLeader(targetIds);
  }

  async reconcile(): Promise<void> {
    const backlogs = await this.messages.backlogs();
    const overflowing = backlogs.filter(({ count }) => count > MOST_PENDING);
    for (const { targetId } of overflowing) await this.messages.shedBacklog(targetId);
    this.wake(backlogs.filter(({ dueAt }) => dueAt && dueAt <= new Date()).map(({ targetId }) => targetId));

    if (Date.now() - this.prunedAt < PRUNE_EVERY_MS) return;
    this.prunedAt = Date.now();
    await this.messages.prune();
  }

  /** On the leader, for a person, who waits for the answer. It goes ahead of the line, even to a target that is off or resting. */
  async sendNow({ id, name }: Target, prepare: () => Promise<Message | null>): Promise<Message | Refusal> {
    if (this.byHand.has(id)) return conflict(`${name} has yet to answer the last message that was sent by hand.`);
    this.byHand.add(id);
    try {
      return await this.turns.run(id, async () => {
        const target = await this.targets.find(id);
        const message = target && (await prepare());
        return message ? this.courier.attempt(target, message) : notFound('It has just been removed.');
      });
    } finally {
      this.byHand.delete(id);
    }
  }

  async idle(): Promise<void> {
    await Promise.all(this.lines.values());
  }

  private startLines(targetIds: string[]): void {
    for (const id of targetIds) {
      this.woken.add(id);
      if (this.lines.has(id)) continue;
      const line = this.work(id).catch(this.log);
      this.lines.set(
        id,
        line.finally(() => this.lines.delete(id)),
      );
    }
  }

  private async work(id: string): Promise<void> {
    const { signal } = this.shutdown;
    while (this.woken.delete(id) && !signal.aborted) {
      const restMs = await this.turns.run(id, () => this.sendNext(id));
      if (restMs === null || restMs > SHORT_REST_MS) continue;
      if (restMs > 0) await Promise.allSettled([delay(restMs, undefined, { signal })]);
      this.woken.add(id);
    }
  }

  /** How long to wait before looking again, or null if there is nothing to send. */
  private async sendNext(targetId: string): Promise<number | null> {
    const target = await this.targets.find(targetId);
    if (target?.whyOff !== null) return null;
    const message = await this.messages.find({ targetId, state: 'pending', dueAt: { lte: new Date() } });
    if (!message) return null;

    const restMs = Math.max(0, (target.restsUntil?.getTime() ?? 0) - Date.now());
    if (restMs === 0) await this.courier.attempt(target, message);
    return restMs;
  }
}
