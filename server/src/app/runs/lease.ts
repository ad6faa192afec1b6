import { faultLog } from '../../infra/fault-log.js';
import type { Card } from '../../protocol/card.js';
import type { Spent } from '../../protocol/spending.js';
import { minus, NO_USAGE, plus, type Usage } from '../../protocol/usage.js';
import type { Ledger } from './ledger.js';

const RENEW_EVERY_MS = 2_000;

/** Vouches for one run while this process plays it. Each renewal stores what it has used, and learns what others have. */
export class Lease {
  readonly used: Usage = { ...NO_USAGE };
  private readonly log = faultLog('leases');
  private readonly timer = setInterval(() => void this.renew(), RENEW_EVERY_MS);
  private byOthers = { card: NO_USAGE, day: NO_USAGE };
  private renewing = Promise.resolve();

  constructor(
    private readonly ledger: Ledger,
    private readonly card: Card,
    private readonly runId: string,
  ) {}

  get spent(): Spent {
    const { used, byOthers } = this;
    return { run: used, card: plus(byOthers.card, used), day: plus(byOthers.day, used) };
  }

  /** In turn, so that older totals never overwrite newer. One that fails is made good by the next. */
  renew(): Promise<void> {
    this.renewing = this.renewing
      .then(async () => {
        const used = { ...this.used };
        await this.ledger.record(this.runId, used);
        const { card, day } = await this.ledger.spent(this.card);
        this.byOthers = { card: minus(card, used), day: minus(day, used) };
      })
      .catch(this.log);
    return this.renewing;
  }

  release(): Promise<void> {
    clearInterval(this.timer);
    return this.renewing;
  }
}
