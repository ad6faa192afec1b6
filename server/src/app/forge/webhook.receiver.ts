import { randomBytes } from 'node:crypto';
import type { IncomingHttpHeaders } from 'node:http';
import { Injectable } from '@nestjs/common';
import { Database } from '../../infra/database/database.js';
import { readWebhook } from '../../infra/forges/webhooks.js';
import { forbidden, Refusal } from '../../protocol/refusal.js';
import { partsOf, repositoryKeyOf } from '../../protocol/repository.js';
import { Connections } from './connections.js';
import { ForgePoller } from './poller.js';

/** One that is sent again after this long is taken again, which costs one reading. */
const IDS_KEPT_MS = 3 * 24 * 60 * 60_000;
const PRUNE_EVERY_MS = 60 * 60_000;

/** A board that has no forge, or does not exist, gets the same work and the same answer as a wrong signature. */
const NO_ONES_SECRET = randomBytes(32).toString('hex');
const UNSIGNED = "The webhook is not signed with this board's webhook secret.";

/** Takes a forge's webhooks. Each only tells the poller where to look, so it is answered at once. */
@Injectable()
export class WebhookReceiver {
  private prunedAt = 0;

  constructor(
    private readonly db: Database,
    private readonly connections: Connections,
    private readonly poller: ForgePoller,
  ) {}

  async receive(key: string, headers: IncomingHttpHeaders, body: Buffer): Promise<{ duplicate: boolean } | Refusal> {
    const repositoryKey = repositoryKeyOf(partsOf(key));
    const connection = await this.connections.of(repositoryKey);
    const secret = connection?.webhookSecret ?? NO_ONES_SECRET;
    const webhook = readWebhook(connection?.address.kind ?? 'github', secret, headers, body);
    if (webhook instanceof Refusal) return webhook.code === 'forbidden' ? forbidden(UNSIGNED) : webhook;

    const where = { repositoryKey, id: webhook.id };
    // It is recorded last, so that one which this server dies on is not taken for a repeat when it is sent again.
    const isNew = (await this.db.forgeWebhook.count({ where })) === 0;
    await this.poller.tellOfWebhook(repositoryKey, isNew ? webhook.hints : []);
    const { count } = await this.db.forgeWebhook.createMany({
      data: { ...where, at: new Date() },
      skipDuplicates: true,
    });
    await this.prune();
    return { duplicate: count === 0 };
  }

  private async prune(): Promise<void> {
    if (Date.now() - this.prunedAt < PRUNE_EVERY_MS) return;
    this.prunedAt = Date.now();
    await this.db.forgeWebhook.deleteMany({ where: { at: { lt: new Date(Date.now() - IDS_KEPT_MS) } } });
  }
}
