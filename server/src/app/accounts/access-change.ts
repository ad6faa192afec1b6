import type { Prisma } from '../../infra/database/database.js';
import { adminScopeOf } from '../../protocol/actor.js';
import { Refusal } from '../../protocol/refusal.js';
import { actorOfAccount, WITH_ROLES, type Account, type Tables } from './account.js';
import { newSecret } from './secret.js';

export const SESSION_MS = 30 * 24 * 60 * 60_000;

/** One transaction on who may do what. Whatever takes a power away goes through these, so nothing outlives it. */
export class AccessChange {
  constructor(
    readonly db: Tables,
    /** The accounts, tokens and sessions whose open sockets must end. */
    private readonly touched: Set<string>,
  ) {}

  /** Returns the secret for the browser's cookie. */
  async openSession(holder: { accountId: string } | { tokenId: string }, browser: string): Promise<string> {
    await this.db.signIn.deleteMany({ where: { expiresAt: { lt: new Date() } } });
    const { secret, hash } = newSecret('browser');
    const expiresAt = new Date(Date.now() + SESSION_MS);
    await this.db.signIn.create({ data: { hash, kind: 'browser', ...holder, browser, expiresAt } });
    return secret;
  }

  async endSessions(which: Prisma.SignInWhereInput): Promise<{ count: number }> {
    const where = { ...which, kind: 'browser' };
    for (const { hash } of await this.db.signIn.findMany({ where })) this.touched.add(hash);
    return this.db.signIn.deleteMany({ where });
  }

  async updateAccount(id: string, data: Prisma.AccountUpdateInput): Promise<Account> {
    const account = await this.db.account.update({ where: { id }, data, include: WITH_ROLES });
    const scope = adminScopeOf(actorOfAccount(account));
    this.touched.add(id);
    const asMember = account.memberships.filter(({ role }) => role === 'member').map(({ boardKey }) => boardKey);
    await this.db.terminalGrant.deleteMany({ where: { holderId: id, boardKey: { notIn: asMember } } });
    if (scope === 'server') return account;
    // Their later prompts would go on reaching a board that they can no longer see.
    const sharedWith = { not: null, notIn: account.memberships.map(({ boardKey }) => boardKey) };
    await this.db.agentSession.updateMany({ where: { ownerId: id, sharedWith }, data: { sharedWith: null } });
    await this.withdraw(id, scope instanceof Refusal ? [] : scope);
    return account;
  }

  /** Gives an account its one way to sign in. Whoever knew the former way is shut out, but for the session `keep`. */
  async replaceSignIn(id: string, way: { passwordHash: string } | { issuer: string; subject: string }, keep?: string) {
    await this.db.account.update({ where: { id }, data: { passwordHash: null, issuer: null, subject: null, ...way } });
    await this.db.passwordReset.deleteMany({ where: { accountId: id } });
    return this.endSessions({ accountId: id, hash: { not: keep } });
  }

  async removeAccount({ id, email }: Account): Promise<void> {
    await this.db.account.delete({ where: { id } });
    await this.db.invitation.deleteMany({ where: { email } });
    await this.endIdentity(id);
  }

  async revokeToken(id: string): Promise<void> {
    await this.db.token.update({ where: { id }, data: { revokedAt: new Date() } });
    await this.endIdentity(id);
  }

  async setTerminalGrant(grant: { boardKey: string; holderId: string }, isGranted: boolean): Promise<void> {
    if (isGranted) await this.db.terminalGrant.create({ data: grant });
    else await this.db.terminalGrant.deleteMany({ where: grant });
    this.touched.add(grant.holderId);
  }

  /** Their agents' sessions go too, since nobody else could delete them. */
  private async endIdentity(id: string): Promise<void> {
    await this.db.sessionKey.deleteMany({ where: { ownerId: id } });
    await this.db.agentSession.deleteMany({ where: { ownerId: id } });
    await this.db.terminalGrant.deleteMany({ where: { holderId: id } });
    this.touched.add(id);
    await this.withdraw(id, []);
  }

  /** Ends the tokens and links that someone made, except on the boards of which they are still an admin. */
  private async withdraw(makerId: string, boards: string[]): Promise<void> {
    const beyond = { makerId, OR: [{ boardKey: null }, { boardKey: { notIn: boards } }] };
    await this.db.invitation.deleteMany({ where: beyond });
    await this.db.passwordReset.deleteMany({ where: { makerId } });
    for (const { id } of await this.db.token.findMany({ where: { ...beyond, revokedAt: null } }))
      await this.revokeToken(id);
  }
}
