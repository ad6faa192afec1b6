import { hash } from 'node:crypto';
import { Injectable, type OnApplicationShutdown } from '@nestjs/common';
import { PrismaPg } from '@prisma/adapter-pg';
import pg from 'pg';
import { Config } from '../config/config.js';
import { PrismaClient } from './generated/client.js';

export { Prisma } from './generated/client.js';
export type {
  Account as AccountRow,
  Board as BoardRow,
  Card as CardRow,
  Checkpoint as CheckpointRow,
  ForgeConnection as ConnectionRow,
  Invitation as InvitationRow,
  KeptRef as KeptRefRow,
  Repository as RepositoryRow,
  Token as TokenRow,
  WebhookMessage as WebhookMessageRow,
  WebhookTarget as WebhookTargetRow,
} from './generated/client.js';

@Injectable()
export class Database extends PrismaClient implements OnApplicationShutdown {
  readonly pool: pg.Pool;

  constructor(config: Config) {
    // Prisma writes times without an offset, so the session must read them as UTC.
    const pool = new pg.Pool({ connectionString: config.databaseUrl, max: 10, options: '-c TimeZone=UTC' });
    super({
      adapter: new PrismaPg(pool, {
        disposeExternalPool: true,
        statementNameGenerator: ({ sql }) => hash('sha1', sql),
      }),
    });
    this.pool = pool;
  }

  async onApplicationShutdown(): Promise<void> {
    await this.$disconnect();
  }
}
