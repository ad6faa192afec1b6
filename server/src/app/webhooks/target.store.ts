import { Injectable } from '@nestjs/common';
import { Config } from '../../infra/config/config.js';
import { Database, type Prisma, type WebhookTargetRow } from '../../infra/database/database.js';
import type { Cache } from '../../infra/team/cache.js';
import { Caches } from '../../infra/team/caches.js';
import type { FormatName } from '../../protocol/webhooks/formats.js';

export type Target = WebhookTargetRow & { format: FormatName };

/** What is kept sealed. Any URL may hold a key, as Slack's and WeCom's do. */
export interface Credentials {
  url: string;
  secret: string;
  /** The secret before the last rotation, which also signs for a while. */
  former?: { secret: string; until: number };
}

type Listener = Pick<Target, 'id' | 'events'>;

/** It knows without asking the database which targets listen to a board. */
@Injectable()
export class TargetStore {
  private readonly listeners: Cache<Listener[]>;

  constructor(
    private readonly db: Database,
    private readonly config: Config,
    caches: Caches,
  ) {
    this.listeners = caches.of('webhooks', async (boardKey) =>
      db.webhookTarget.findMany({ where: { boardKey, whyOff: null }, select: { id: true, events: true } }),
    );
  }

  listenersOn(boardKey: string): Promise<Listener[]> {
    return this.listeners.get(boardKey);
  }

  async on(boardKey: string): Promise<Target[]> {
    return (await this.db.webhookTarget.findMany({ where: { boardKey }, orderBy: { name: 'asc' } })) as Target[];
  }

  async find(id: string): Promise<Target | null> {
    return (await this.db.webhookTarget.findUnique({ where: { id } })) as Target | null;
  }

  async create(data: Prisma.WebhookTargetCreateInput): Promise<Target> {
    return (await this.listeners.change(data.boardKey, async () => this.db.webhookTarget.create({ data }))) as Target;
  }

  async update({ id, boardKey }: Target, data: Prisma.WebhookTargetUpdateInput): Promise<Target> {
    return (await this.listeners.change(boardKey, async () =>
      this.db.webhookTarget.update({ where: { id }, data }),
    )) as Target;
  }

  /** This and `rest` follow from an answer, so they pass over a target that has since been removed or changed. */
  async turnOff({ id, boardKey, setAt }: Target, whyOff: string): Promise<void> {
    await this.listeners.change(boardKey, async () =>
      this.db.webhookTarget.updateMany({ where: { id, setAt }, data: { whyOff } }),
    );
  }

  async rest({ id, setAt }: Target, until: number): Promise<void> {
    await this.db.webhookTarget.updateMany({ where: { id, setAt }, data: { restsUntil: new Date(until) } });
  }

  async remove({ id, boardKey }: Target): Promise<void> {
    await this.listeners.change(boardKey, async () => this.db.webhookTarget.deleteMany({ where: { id } }));
  }

  seal(id: string, credentials: Credentials): Uint8Array<ArrayBuffer> {
    return this.config.secretKey.seal(JSON.stringify(credentials), `webhook/${id}`);
  }

  /** Undefined if the key that sealed them is gone. */
  credentialsOf({ id, sealed }: Target): Credentials | undefined {
    const text = this.config.secretKey.open(sealed, `webhook/${id}`);
    return text === undefined ? undefined : (JSON.parse(text) as Credentials);
  }

  get keyIsLost(): string {
    const { source } = this.config.secretKey;
    return `Its URL cannot be decrypted: ${source} is missing, or holds another key. Put the key back, or add the webhook again.`;
  }
}
