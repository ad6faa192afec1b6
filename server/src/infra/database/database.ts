import { hash } from 'node:crypto';
import { Injectable, type OnApplicationShutdown } from '@nestjs/common';
import { PrismaPg } from '@prisma/adapter-pg';
import pg from 'pg';
import { LEASE_MS } from '../../protocol/card.js';
import { Config } from '../config/config.js';
import { PrismaClient } from './generated/client.js';

export { Prisma } from './generated/client.js';
export type {
  Account as AccountRow,
  AgentSession as AgentSessionRow,
  Board as BoardRow,
  Card as CardRow,
  Checkpoint as CheckpointRow,
  ForgeConnection as ConnectionRow,
  Invitation as InvitationRow,
  KeptRef as KeptRefRow,
  Repository as RepositoryRow,
  SessionKey as SessionKeyRow,
  Token as TokenRow,
  WebhookMessage as WebhookMessageRow,
  WebhookTarget as WebhookTargetRow,
} from './generated/client.js';

@Injectable()
export class Database extends PrismaClient implements OnApplicationShutdown {
  readonly pool: pg.Pool;

  constructor(config: Config) {
    const pool = new pg.Pool({
      connectionString: config.databaseUrl,
      max: 10,
      // A new connection is a new process, which must prepare every statement again. The default is ten seconds.
      idleTimeoutMillis: 120_000,
      // Each length of a list makes another statement, which a connection keeps prepared for as long as it lives.
      maxLifetimeSeconds: 1800,
      // Prisma writes times without an offset, so the session must read them as UTC.
      options: '-c TimeZone=UTC',
      // A node that freezes or vanishes in a transaction would keep its locks, and the whole team would wait for them.
      idle_in_transaction_session_timeout: config.isAlone ? undefined : LEASE_MS,
    });
    super({
      adapter: new PrismaPg(pool, {
        disposeExternalPool: true,
        statementNameGenerator: ({ sql }) => hash('sha1', sql),
      }),
      // Prisma's own 2 and 5 seconds are too few for a busy pool, or a wait for a lock.
      transactionOptions: { maxWait: 30_000, timeout: 30_000 },
    });
    this.pool = pool;
  }

  async onApplicationShutdown(): Promise<void> {
    await this.$disconnect();
  }
}
