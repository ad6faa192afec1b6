import { Injectable } from '@nestjs/common';
import { Database, Prisma, type WebhookMessageRow } from '../../infra/database/database.js';
import { MOST_TRIES, type Attempt, type Verdict } from '../../protocol/webhooks/attempt.js';
import type { WebhookEvent } from '../../protocol/webhooks/events.js';
import type { NewMessage } from './subscriptions.js';

/** For each target. */
export const MOST_PENDING = 5000;
const MOST_FINISHED = 5000;
const KEPT_MS = 30 * 86_400_000;
const KEPT_ATTEMPTS = 20;

export type Message = Omit<WebhookMessageRow, 'event' | 'attempts'> & { event: WebhookEvent; attempts: Attempt[] };

const messageOf = (row: WebhookMessageRow) => row as unknown as Message;
const json = (value: object) => value as Prisma.InputJsonValue;

/** The messages that wait to be sent, which are also the log. The door saves those of cards. */
@Injectable()
export class MessageStore {
  constructor(private readonly db: Database) {}

  async find(where: Prisma.WebhookMessageWhereInput): Promise<Message | null> {
    const row = await this.db.webhookMessage.findFirst({ where, orderBy: [{ dueAt: 'asc' }, { seq: 'asc' }] });
    return row && messageOf(row);
  }

  async newest(where: Prisma.WebhookMessageWhereInput, take: number): Promise<Message[]> {
    return (await this.db.webhookMessage.findMany({ where, orderBy: { seq: 'desc' }, take })).map(messageOf);
  }

  /** Tests do not count. */
  count(targetId: string, state: 'pending' | 'failed'): Promise<number> {
    return this.db.webhookMessage.count({ where: { targetId, state, cardId: { not: null } } });
  }

  /** For a message that its maker sends at once. It is never due, so nothing else will. */
  async addUnsent({ id, targetId, event }: NewMessage): Promise<Message> {
    const data = { id, targetId, event: json(event), at: event.timestamp, state: 'failed', triesLeft: 0 };
    return messageOf(await this.db.webhookMessage.create({ data }));
  }

  async record(message: Message, attempt: Attempt, { state, triesLeft, dueAt }: Verdict['message']): Promise<Message> {
    const attempts = [...message.attempts, attempt].slice(-KEPT_ATTEMPTS);
    const data = { state, triesLeft, dueAt: dueAt === null ? null : new Date(dueAt) };
    await this.db.webhookMessage.updateMany({ where: { id: message.id }, data: { ...data, attempts: json(attempts) } });
    return { ...message, ...data, attempts };
  }

  /** The newest that failed, as many as there is room for. Tests stay as they are. */
  async requeueFailed(targetId: string): Promise<number> {
    const room = Math.max(0, MOST_PENDING - (await this.count(targetId, 'pending')));
    return this.db.$executeRaw`
      UPDATE "WebhookMessage" SET state = 'pending', "triesLeft" = ${MOST_TRIES}, "dueAt" = ${new Date()}
      WHERE seq IN (SELECT seq FROM "WebhookMessage"
        WHERE "targetId" = ${targetId} AND state = 'failed' AND "cardId" IS NOT NULL ORDER BY seq DESC LIMIT ${room})`;
  }

  async backlogs(): Promise<{ targetId: string; count: number; dueAt: Date | null }[]> {
    const query = { where: { state: 'pending' }, _count: true, _min: { dueAt: true } } as const;
    const groups = await this.db.webhookMessage.groupBy({ by: ['targetId'], ...query });
    return groups.map(({ targetId, _count: count, _min: { dueAt } }) => ({ targetId, count, dueAt }));
  }

  /** Gives up on the oldest. They stay in the log as failed, and can be sent again from there. */
  async shedBacklog(targetId: string): Promise<void> {
    await this.db.$executeRaw`
      UPDATE "WebhookMessage" SET state = 'failed', "triesLeft" = 0, "dueAt" = NULL
      WHERE state = 'pending' AND seq IN (SELECT seq FROM "WebhookMessage"
        WHERE "targetId" = ${targetId} AND state = 'pending' ORDER BY seq DESC OFFSET ${MOST_PENDING})`;
  }

  /** Those sent and those failed are counted apart, so that a busy day does not push out what is still to be seen to. */
  async prune(): Promise<void> {
    await this.db.$executeRaw`
      DELETE FROM "WebhookMessage" WHERE state <> 'pending' AND seq IN (
        SELECT seq FROM (
          SELECT seq, at, row_number() OVER (PARTITION BY "targetId", state ORDER BY seq DESC) AS place
          FROM "WebhookMessage" WHERE state <> 'pending'
        ) finished WHERE place > ${MOST_FINISHED} OR at < ${new Date(Date.now() - KEPT_MS)})`;
  }
}
