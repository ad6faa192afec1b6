import { Injectable } from '@nestjs/common';
import { Database } from '../../infra/database/database.js';
import { isPerson, type Actor } from '../../protocol/actor.js';
import { conflict, forbidden, notFound, Refusal } from '../../protocol/refusal.js';
import { Access } from './access.js';
import { claimName, viewOfAccount, WITH_ROLES, type Account, type Tables } from './account.js';
import { Passwords } from './passwords.js';

const SESSIONS_SHOWN = 100;
const NO_ACCOUNT = forbidden('A token has no account. Ask an admin for an invitation.');
const WRONG = forbidden('The present password is wrong.');

const denyMachine = (actor: Actor) => (isPerson(actor) ? undefined : forbidden('Only a person has sessions.'));

/** Those of an account, or those that a token's sign-in links opened. */
const sessionsOf = ({ id }: Actor) => ({ OR: [{ accountId: id }, { tokenId: id }] });

/** What a person does to their own name, password and sessions. */
@Injectable()
export class OwnAccount {
  constructor(
    private readonly db: Database,
    private readonly access: Access,
    private readonly passwords: Passwords,
  ) {}

  async read(actor: Actor) {
    const account = await this.find(actor);
    return account && viewOfAccount(account);
  }

  rename(asker: Actor, text: string) {
    return this.access.changeAs(asker, async (change, actor) => {
      const name = (await this.find(actor, change.db)) ? await claimName(change.db, text, actor.id) : NO_ACCOUNT;
      return name instanceof Refusal ? name : viewOfAccount(await change.updateAccount(actor.id, name));
    });
  }

  /** Ends the account's other sessions, and says how many. */
  async changePassword(asker: Actor, present: string, password: string): Promise<{ count: number } | Refusal> {
    const account = await this.find(asker);
    if (!account) return NO_ACCOUNT;
    if (account.passwordHash === null)
      return conflict('You sign in through the identity provider, and have no password here.');
    const isRight = await this.passwords.judge({ known: account.id }, account, present);
    if (isRight !== true) return isRight || WRONG;
    const passwordHash = await this.passwords.hashNew(password, account.email);
    if (passwordHash instanceof Refusal) return passwordHash;

    return this.access.changeAs(asker, async (change, { session }) =>
      (await this.passwords.stillHolds(change.db, account))
        ? change.replaceSignIn(account.id, { passwordHash }, session?.id)
        : WRONG,
    );
  }

  async sessions(actor: Actor) {
    const refusal = denyMachine(actor);
    if (refusal) return refusal;
    const where = { ...sessionsOf(actor), kind: 'browser', expiresAt: { gt: new Date() } };
    const rows = await this.db.signIn.findMany({ where, orderBy: { lastUsedAt: 'desc' }, take: SESSIONS_SHOWN });
    return rows.map(({ hash, browser, lastUsedAt }) => ({
      id: hash,
      browser,
      lastUsedAt: lastUsedAt.toISOString(),
      isCurrent: hash === actor.session?.id,
    }));
  }

  async revokeSession(actor: Actor, id: string): Promise<{ count: number } | Refusal> {
    const where = { ...sessionsOf(actor), hash: id.replaceAll('\0', '') };
    const ended = denyMachine(actor) ?? (await this.access.change((change) => change.endSessions(where)));
    return ended instanceof Refusal || ended.count > 0 ? ended : notFound('You have no such session.');
  }

  async revokeOtherSessions(actor: Actor): Promise<{ count: number } | Refusal> {
    const where = { ...sessionsOf(actor), hash: { not: actor.session?.id } };
    return denyMachine(actor) ?? this.access.changeAs(actor, (change) => change.endSessions(where));
  }

  private find({ id }: Actor, db: Tables = this.db): Promise<Account | null> {
    return db.account.findUnique({ where: { id }, include: WITH_ROLES });
  }
}
