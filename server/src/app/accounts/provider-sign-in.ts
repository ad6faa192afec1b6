import { Injectable } from '@nestjs/common';
import { Database, type AccountRow } from '../../infra/database/database.js';
import { IdentityProvider, type Challenge, type Identity } from '../../infra/identity-provider.js';
import { readEmail } from '../../protocol/account.js';
import { forbidden, Refusal } from '../../protocol/refusal.js';
import { Access } from './access.js';
import { claimName, type Tables } from './account.js';
import { Joining } from './joining.js';
import { admit, type Admission, type Visitor } from './visitor.js';

/** The invitation that the person came with, and the name that they chose. Both are empty for a plain sign-in. */
export type Errand = Record<'code' | 'name', string>;

/** Sign-in through the OpenID provider. An account at the provider is by itself no way in. */
@Injectable()
export class ProviderSignIn {
  constructor(
    private readonly db: Database,
    private readonly access: Access,
    private readonly provider: IdentityProvider,
    private readonly joining: Joining,
  ) {}

  /** Refuses a dead invitation or a taken name now, rather than after the trip to the provider. */
  async begin({ code, name }: Errand) {
    const found = code ? await this.joining.find(code) : undefined;
    if (found instanceof Refusal) return found;
    const claimed = found && !found.account ? await claimName(this.db, name) : undefined;
    return claimed instanceof Refusal ? claimed : this.provider.begin();
  }

  async finish(query: string, { code, name, ...challenge }: Errand & Challenge, visitor: Visitor) {
    const identity = await this.provider.finish(query, challenge);
    if (identity instanceof Refusal) return identity;
    const way = { issuer: identity.issuer, subject: identity.subject };

    return this.access.change<Admission | Refusal>(async (change) => {
      const known = await accountOf(change.db, identity);
      const account = code ? await this.joining.accept(change, code, known ?? { name, way }) : known;
      if (account instanceof Refusal) return account;
      if (!account) return strangerRefusal(identity);
      // Sluice verifies no email, so whoever set this account's password may not be the address's owner.
      if (account.issuer !== way.issuer) await change.replaceSignIn(account.id, way);
      return admit(change, { id: account.id, passwordHash: null }, visitor);
    });
  }
}

/** An address can pass to a new owner, so it never opens an account that another subject of this provider holds. */
async function accountOf(db: Tables, { issuer, subject, email: verified }: Identity): Promise<AccountRow | null> {
  const bound = await db.account.findUnique({ where: { issuer_subject: { issuer, subject } } });
  const email = readEmail(verified ?? '');
  if (bound || email instanceof Refusal) return bound;
  return db.account.findUnique({ where: { email, OR: [{ issuer: null }, { issuer: { not: issuer } }] } });
}

const strangerRefusal = ({ email }: Identity) =>
  forbidden(
    email === undefined
      ? 'No account here is tied to that sign-in, and the provider has not verified its email. Ask an admin for an invitation.'
      : 'No account here is tied to that sign-in. Ask an admin for an invitation.',
  );
