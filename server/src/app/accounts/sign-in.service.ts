import { Injectable } from '@nestjs/common';
import { Config } from '../../infra/config/config.js';
import { Database } from '../../infra/database/database.js';
import { isPerson, type Actor } from '../../protocol/actor.js';
import { forbidden, Refusal } from '../../protocol/refusal.js';
import { digest } from '../../protocol/text.js';
import { Access } from './access.js';
import { Passwords, WRONG_PASSWORD } from './passwords.js';
import { newSecret } from './secret.js';
import { admit, type Admission, type Visitor } from './visitor.js';

const LINK_MS = 15 * 60_000;

/** Opens a browser's session, for a password or for a one-time link that a token asked for. */
@Injectable()
export class SignInService {
  constructor(
    private readonly db: Database,
    private readonly access: Access,
    private readonly passwords: Passwords,
    private readonly config: Config,
  ) {}

  /** What the sign-in page can offer. */
  async ways(): Promise<{ hasAccounts: boolean; provider: string | null }> {
    return { hasAccounts: (await this.db.account.count({ take: 1 })) > 0, provider: this.config.oidc?.name ?? null };
  }

  async createLink(actor: Actor, boardKey?: string): Promise<{ url: string } | Refusal> {
    if (!isPerson(actor)) return forbidden(`Only a person can sign in, and this token's role is ${actor.role}.`);
    if ((await this.db.token.count({ where: { id: actor.id } })) === 0)
      return forbidden('Only a token can ask for a sign-in link. An account signs in on the sign-in page.');

    await this.db.signIn.deleteMany({ where: { expiresAt: { lt: new Date() } } });
    const { secret, hash } = newSecret('link');
    const expiresAt = new Date(Date.now() + LINK_MS);
    await this.db.signIn.create({ data: { hash, kind: 'link', tokenId: actor.id, expiresAt } });
    const query = new URLSearchParams({ code: secret, ...(boardKey && { board: boardKey }) });
    return { url: this.config.link(`/login?${query.toString()}`) };
  }

  /** Of two rival uses of one link, only the one that deletes it is admitted. */
  async redeem(code: string, { browser }: Visitor): Promise<Admission | undefined> {
    const where = { hash: digest(code), kind: 'link', expiresAt: { gt: new Date() }, token: { revokedAt: null } };
    const tokenId = (await this.db.signIn.findUnique({ where }))?.tokenId;
    if (!tokenId) return undefined;
    return this.access.change(async (change) => {
      const { count } = await change.db.signIn.deleteMany({ where });
      return count === 1 ? { session: await change.openSession({ tokenId }, browser) } : undefined;
    });
  }

  async withPassword(email: string, password: string, visitor: Visitor): Promise<Admission | Refusal> {
    const account = await this.passwords.check(email, password, visitor);
    if (account instanceof Refusal) return account;
    return this.access.change(async (change) =>
      (await this.passwords.stillHolds(change.db, account)) ? admit(change, account, visitor) : WRONG_PASSWORD,
    );
  }
}
