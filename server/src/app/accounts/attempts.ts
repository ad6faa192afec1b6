import ipaddr from 'ipaddr.js';
import { RateLimiterMemory, RateLimiterPostgres, type RateLimiterAbstract } from 'rate-limiter-flexible';
import type { Database } from '../../infra/database/database.js';
import { Refusal } from '../../protocol/refusal.js';
import { counted, digest } from '../../protocol/text.js';

const WINDOW_SECONDS = 15 * 60;

type Limit = (keyPrefix: string, points: number) => RateLimiterAbstract;

export const inMemory: Limit = (keyPrefix, points) =>
  new RateLimiterMemory({ keyPrefix, points, duration: WINDOW_SECONDS });

/** For a team. In Redis, a flush or a restart would give every guesser new tries. */
export function inPostgres(db: Database): Limit {
  const query = async ({ text, values }: { text: string; values: unknown[] }) => {
    const rows = await db.$queryRawUnsafe<{ points: number; expire: bigint }[]>(text, ...values);
    return { rows: rows.map(({ points, expire }) => ({ points, expire: Number(expire) })) };
  };
  const store = { storeClient: { query }, storeType: 'pool', tableName: 'Attempt', tableCreated: true };
  return (keyPrefix, points) => new RateLimiterPostgres({ ...store, keyPrefix, points, duration: WINDOW_SECONDS });
}

export class TooManyAttempts extends Refusal {
  constructor(readonly seconds: number) {
    const minutes = Math.ceil(seconds / 60);
    super('forbidden', `Too many wrong passwords. Try again in ${counted(minutes, 'minute')}.`);
  }
}

/** A stranger at an address, or a browser that has proved itself to the account before. */
export type Guesser = { address: string; email: string } | { known: string };

/** Counts wrong passwords. A known browser has a count of its own, so no stranger can use up its tries. */
export class Attempts {
  private readonly ofAddress;
  private readonly ofAddressOnAccount;
  private readonly onAccount;
  private readonly ofKnownBrowser;

  constructor(limit: Limit) {
    this.ofAddress = limit('address', 30);
    this.ofAddressOnAccount = limit('pair', 5);
    this.onAccount = limit('account', 20);
    this.ofKnownBrowser = limit('browser', 10);
  }

  /** Counts before it asks `isRight`, so that guesses sent at once cannot all slip under the limit. */
  async judge(guesser: Guesser, isRight: () => Promise<boolean>): Promise<boolean | TooManyAttempts> {
    const counts = this.countsOf(guesser);
    for (const [limiter, key] of counts) {
      const { consumedPoints, msBeforeNext } = await limiter.penalty(key);
      if (consumedPoints > limiter.points) return new TooManyAttempts(Math.ceil(msBeforeNext / 1000));
    }
    if (!(await isRight())) return false;
    for (const [limiter, key] of counts) await limiter.reward(key);
    return true;
  }

  /** In this order, an address that has had its tries adds nothing more to the account's count, or to the store. */
  private countsOf(guesser: Guesser): [RateLimiterAbstract, string][] {
    if ('known' in guesser) return [[this.ofKnownBrowser, digest(guesser.known)]];
    const [network, account] = [digest(networkOf(guesser.address)), digest(guesser.email)];
    return [
      [this.ofAddress, network],
      [this.ofAddressOnAccount, `${network} ${account}`],
      [this.onAccount, account],
    ];
  }
}

/** One subscriber has a whole /64 of IPv6 addresses. */
function networkOf(address: string): string {
  const parsed = ipaddr.isValid(address) && ipaddr.process(address);
  return parsed instanceof ipaddr.IPv6 ? parsed.parts.slice(0, 4).join(':') : address;
}
