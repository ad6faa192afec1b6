import { Injectable } from '@nestjs/common';
import { ForgeError } from '../../infra/forges/forge.js';
import { Calls } from '../../infra/team/calls.js';
import type { RepositoryKey } from '../../protocol/repository.js';
import { clip, messageOf } from '../../protocol/text.js';

/** Times are in milliseconds, and null for what has not happened since the server started. */
export interface Health {
  /** The last poll that succeeded. */
  polledAt: number | null;
  webhookAt: number | null;
  /** Set while polls fail, so that what cards show of the forge may be stale. */
  failure: { since: number; cause: string } | null;
  limitedUntil: number | null;
}

const UNHEARD: Health = { polledAt: null, webhookAt: null, failure: null, limitedUntil: null };

/** How each repository's forge has been answering. It is in the leader's memory, since a new one's first poll renews it. */
@Injectable()
export class ForgeHealth {
  private readonly known = new Map<RepositoryKey, Health>();
  private readonly ask;
  readonly forget: (repositoryKey: RepositoryKey) => Promise<unknown>;

  constructor(calls: Calls) {
    this.ask = calls.defineIfLed('forge.health', (key: RepositoryKey) => this.of(key));
    this.forget = calls.defineIfLed('forge.forget', (key: RepositoryKey) => this.known.delete(key));
  }

  /** On any server. */
  async shown(repositoryKey: RepositoryKey): Promise<Health> {
    return (await this.ask(repositoryKey)) ?? UNHEARD;
  }

  /** On the leader. */
  of(repositoryKey: RepositoryKey): Health {
    const health = this.known.get(repositoryKey) ?? UNHEARD;
    return (health.limitedUntil ?? Infinity) > Date.now() ? health : { ...health, limitedUntil: null };
  }

  /** How a poll ended: with this error, or with null for none. */
  note(repositoryKey: RepositoryKey, error: unknown): void {
    const [health, now] = [this.of(repositoryKey), Date.now()];
    const failure = error === null ? null : { since: health.failure?.since ?? now, cause: clip(messageOf(error), 500) };
    const limitedUntil = error instanceof ForgeError ? error.limitedUntil : null;
    this.known.set(repositoryKey, { ...health, polledAt: failure ? health.polledAt : now, failure, limitedUntil });
  }

  noteWebhook(repositoryKey: RepositoryKey): void {
    this.known.set(repositoryKey, { ...this.of(repositoryKey), webhookAt: Date.now() });
  }
}
