import { Injectable } from '@nestjs/common';
import { faultLog } from '../../infra/fault-log.js';
import type { Card } from '../../protocol/card.js';
import type { Spent } from '../../protocol/spending.js';
import { minus, NO_USAGE, plus, type Usage } from '../../protocol/usage.js';
import { Ledger } from './ledger.js';

const RENEW_EVERY_MS = 2_000;

/** Vouches for one run while this process plays it. Each renewal stores what it has used, and learns what others have. */
export class Lease {
  readonly used: Usage = { ...NO_USAGE };
  byOthers = { card: NO_USAGE, day: NO_USAGE };

  constructor(
    private readonly leases: Leases,
    readonly card: Card,
    readonly runId: string,
  ) {}

  get spent(): Spent {
    const { used, byOthers } = this;
    return { run: used, card: plus(byOthers.card, used), day: plus(byOthers.day, used) };
  }

  renew(): Promise<void> {
    return this.leases.renew([this]);
  }
}

/** Renews all of this node's leases together, so that hundreds of runs cost no more queries than one. */
@Injectable()
export class Leases {
  private readonly log = faultLog('leases');
  private readonly held = new Set<Lease>();
  private timer?: NodeJS.Timeout;
  private renewing = Promise.resolve();

  constructor(private readonly ledger: Ledger) {}

  take(card: Card, runId: string): Lease {
    const lease = new Lease(this, card, runId);
    this.held.add(lease);
    this.timer ??= setTimeout(() => void this.renewAll(), RENEW_EVERY_MS).unref();
    return lease;
  }

  release(lease: Lease): Promise<void> {
    this.held.delete(lease);
    return this.renewing;
  }

  /** In turn, so that older totals never overwrite newer. One that fails is made good by the next. */
  renew(leases: Lease[]): Promise<void> {
    this.renewing = this.renewing.then(() => this.store(leases)).catch(this.log);
    return this.renewing;
  }

  private async renewAll(): Promise<void> {
    if (this.held.size > 0) await this.renew([...this.held]);
    this.timer = this.held.size > 0 ? this.timer?.refresh() : undefined;
  }

  private async store(leases: Lease[]): Promise<void> {
    const totals = new Map(leases.map(({ runId, used }) => [runId, { ...used }]));
    const stored = new Set(await this.ledger.record(totals));
    const spentBy = await this.ledger.spentByEach(leases.map(({ card }) => card));
    for (const lease of leases.filter(({ runId }) => stored.has(runId))) {
      const [{ card, day }, used = NO_USAGE] = [spentBy(lease.card), totals.get(lease.runId)];
      lease.byOthers = { card: minus(card, used), day: minus(day, used) };
    }
  }
}
