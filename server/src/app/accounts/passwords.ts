import { Injectable } from '@nestjs/common';
import { Config } from '../../infra/config/config.js';
import { Database, type AccountRow } from '../../infra/database/database.js';
import { denyPassword, emailKeyOf, readEmail } from '../../protocol/account.js';
import { forbidden, Refusal } from '../../protocol/refusal.js';
import type { Tables } from './account.js';
import { Attempts, inMemory, inPostgres, type Guesser } from './attempts.js';
import { isMarkOf, type Visitor } from './visitor.js';

export const WRONG_PASSWORD = forbidden('The email or the password is wrong.');

/** For argon2id, which is the library's default. */
const COST = { memoryCost: 19_456, timeCost: 2, parallelism: 1 };

/** It is native code, which a worker that was brought over SSH neither has nor needs. */
const argon2 = () => import('@node-rs/argon2');

/** Input methods and systems encode the same text in different ways. */
const normal = (password: string) => password.normalize('NFKC');

@Injectable()
export class Passwords {
  private readonly attempts: Attempts;

  constructor(
    private readonly db: Database,
    config: Config,
  ) {
    this.attempts = new Attempts(config.isAlone ? inMemory : inPostgres(db));
  }

  async hashNew(password: string, email: string): Promise<string | Refusal> {
    return denyPassword(password, email) ?? (await argon2()).hash(normal(password), COST);
  }

  /** An unknown email is counted, timed and answered as a wrong password is. */
  async check(given: string, password: string, { address, mark }: Visitor): Promise<AccountRow | Refusal> {
    const email = emailKeyOf(given);
    const row = readEmail(email) instanceof Refusal ? null : await this.db.account.findUnique({ where: { email } });
    const isKnown = mark !== undefined && row?.passwordHash && isMarkOf(row.passwordHash, mark);
    const verdict = await this.judge(isKnown ? { known: mark } : { address, email }, row, password);
    if (verdict instanceof Refusal) return verdict;
    return verdict && row ? row : WRONG_PASSWORD;
  }

  judge(guesser: Guesser, account: AccountRow | null, password: string): Promise<boolean | Refusal> {
    return this.attempts.judge(guesser, async () => {
      const { hash, verify } = await argon2();
      if (account?.passwordHash) return verify(account.passwordHash, normal(password));
      await hash(normal(password), COST);
      return false;
    });
  }

  /** A check takes a while, during which the password may have been changed to shut this very caller out. */
  async stillHolds(db: Tables, { id, passwordHash }: AccountRow): Promise<boolean> {
    return (await db.account.count({ where: { id, passwordHash } })) > 0;
  }
}
