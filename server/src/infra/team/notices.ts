import { Injectable, type OnModuleInit } from '@nestjs/common';
import { Config } from '../config/config.js';
import type { Prisma } from '../database/database.js';
import { ServerLock } from '../database/server-lock.js';
import { Broadcast } from '../queue/broadcast.js';

/**
 * Says that something which nodes remember has changed. Notices go through Postgres and come on the lock's connection,
 * so a node hears every one, its own too, or else starts again with nothing remembered. A node that is alone hears none.
 */
@Injectable()
export class Notices implements OnModuleInit {
  private readonly heard = new Broadcast<string>();

  constructor(
    private readonly config: Config,
    private readonly lock: ServerLock,
  ) {}

  async onModuleInit(): Promise<void> {
    if (this.config.isAlone) return;
    this.lock.onNotification((payload) => {
      const [topic = '', ...key] = payload.split(' ');
      this.heard.publish(topic, key.join(' '));
    });
    await this.lock.query('LISTEN sluice');
  }

  /** A topic is one word. A trigger can say the same, with `notify_change('TOPIC', 'COLUMN')`. */
  async tell(topic: string, key: string): Promise<void> {
    if (!this.config.isAlone) await this.lock.query(`SELECT pg_notify('sluice', $1)`, [`${topic} ${key}`]);
  }

  /** They are heard if and when the transaction commits. */
  async tellWith(transaction: Prisma.TransactionClient, topic: string, keys: string[]): Promise<void> {
    if (this.config.isAlone || keys.length === 0) return;
    await transaction.$executeRaw`SELECT pg_notify('sluice', ${topic} || ' ' || key) FROM unnest(${keys}::text[]) key`;
  }

  /** Postgres sends the notices of earlier commits before it answers a query. So taking one of the `Locks` does this too. */
  async catchUp(): Promise<void> {
    if (!this.config.isAlone) await this.lock.query('SELECT 1');
  }

  listen(topic: string, listener: (key: string) => void): void {
    this.heard.listen(topic, listener);
  }
}
