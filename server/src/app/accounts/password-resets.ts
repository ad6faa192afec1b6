import { Injectable } from '@nestjs/common';
import { Config } from '../../infra/config/config.js';
import { Database } from '../../infra/database/database.js';
import { denyAdmin, type Actor } from '../../protocol/actor.js';
import { notFound, Refusal } from '../../protocol/refusal.js';
import { digest } from '../../protocol/text.js';
import { Access } from './access.js';
import { findAccount, type Tables } from './account.js';
import { Passwords } from './passwords.js';
import { newSecret } from './secret.js';
import { admit, type Admission, type Visitor } from './visitor.js';

const RESET_MS = 24 * 60 * 60_000;

@Injectable()
export class PasswordResets {
  constructor(
    private readonly db: Database,
    private readonly access: Access,
    private readonly passwords: Passwords,
    private readonly config: Config,
  ) {}

  /** The link opens the account with all its boards, so no mere board's admin may make one. */
  create(asker: Actor, person: string) {
    return this.access.changeAs(asker, async ({ db }, actor) => {
      const account = denyAdmin(actor, null) ?? (await findAccount(db, person));
      if (account instanceof Refusal) return account;
      const { secret, hash } = newSecret('reset');
      const reset = { accountId: account.id, hash, makerId: actor.id, expiresAt: new Date(Date.now() + RESET_MS) };
      await db.passwordReset.upsert({ where: { accountId: account.id }, create: reset, update: reset });
      return { url: this.config.link(`/?view=reset#${secret}`), expiresAt: reset.expiresAt.toISOString() };
    });
  }

  async find(code: string, db: Tables = this.db): Promise<{ id: string; email: string } | Refusal> {
    const where = { reset: { hash: digest(code), expiresAt: { gt: new Date() } } };
    const account = await db.account.findFirst({ where, select: { id: true, email: true } });
    return account ?? notFound('This link has been used, or has expired. Ask an admin for a new one.');
  }

  async use(code: string, password: string, visitor: Visitor): Promise<Admission | Refusal> {
    const found = await this.find(code);
    const passwordHash = found instanceof Refusal ? found : await this.passwords.hashNew(password, found.email);
    if (passwordHash instanceof Refusal) return passwordHash;
    return this.access.change(async (change) => {
      const account = await this.find(code, change.db);
      if (account instanceof Refusal) return account;
      await change.replaceSignIn(account.id, { passwordHash });
      return admit(change, { id: account.id, passwordHash }, visitor);
    });
  }
}
